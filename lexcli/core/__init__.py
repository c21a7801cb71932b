"""What everything shares: settings, errors, seeds, files, kernels, workers and progress."""
