"""The compiled searches over partitions."""
