"""Results as styled lines."""
