"""Tables of weather by the day or by the hour, from a weather service, a station or a notebook."""

from undersong.connect.weather_tables.reading import Reading, is_weather, read, read_weather

__all__ = ["Reading", "is_weather", "read", "read_weather"]
