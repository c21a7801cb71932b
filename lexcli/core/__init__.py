"""What every subject shares: settings, errors, seeds, kernels, workers and entropy."""
