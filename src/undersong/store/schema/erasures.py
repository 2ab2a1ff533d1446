"""What remains of erased events."""

from undersong.store.schema.migration import Migration

ERASURES = Migration("erasures", ())
