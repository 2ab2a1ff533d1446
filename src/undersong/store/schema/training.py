"""The cache of what `activity train` found."""

from undersong.store.schema.migration import Migration

TRAINING = Migration("training", ())
