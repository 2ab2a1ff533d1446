"""Open-Meteo's forecast, archive and search for places (https://open-meteo.com/en/docs).

Only `client` imports httpx, so a call can be planned and found needless without that cost.
"""

LINK = "https://open-meteo.com/"
CREDIT = f"Weather data by Open-Meteo.com, CC BY 4.0: {LINK}"
"""Its licence asks for this wherever its data is shown."""
