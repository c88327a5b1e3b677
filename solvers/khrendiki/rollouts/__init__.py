"""Games played out in bulk, for batches, odds and hints."""
