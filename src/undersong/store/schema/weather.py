"""The cache of the weather."""

from undersong.store.schema.migration import Migration

WEATHER = Migration("weather", ())
