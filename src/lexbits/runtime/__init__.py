"""Where work runs and where its arrays are kept: threads or a cluster, memory or disk."""
