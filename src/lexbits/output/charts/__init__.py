"""Results as Altair charts. Only `choice` and `saving` load without the ``plot`` extra."""
