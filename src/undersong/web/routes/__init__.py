"""The routes under /api, one group a module. `ROUTES` are those that need only the station."""

from undersong.web.routes.activity import activity_routes
from undersong.web.routes.browsing import browsing_routes
from undersong.web.routes.folders import folder_routes
from undersong.web.routes.history import history_routes
from undersong.web.routes.imports import import_routes
from undersong.web.routes.keeping import keeping_routes
from undersong.web.routes.lists import list_routes
from undersong.web.routes.mpd import mpd_routes
from undersong.web.routes.publications import publication_routes
from undersong.web.routes.report import report_routes
from undersong.web.routes.reunion import reunion_routes
from undersong.web.routes.rules import rule_routes
from undersong.web.routes.saved import saved_routes
from undersong.web.routes.sensing import sensing_routes
from undersong.web.routes.servers import server_routes
from undersong.web.routes.session import session_routes
from undersong.web.routes.tracks import track_routes
from undersong.web.routes.weather import weather_routes
from undersong.web.routes.welcome import welcome_routes

ROUTES = (
    session_routes,
    track_routes,
    browsing_routes,
    list_routes,
    mpd_routes,
    publication_routes,
    rule_routes,
    history_routes,
    saved_routes,
    reunion_routes,
    import_routes,
    keeping_routes,
    welcome_routes,
    folder_routes,
    server_routes,
    sensing_routes,
    activity_routes,
    weather_routes,
    report_routes,
)
