"""Work that joins the subjects: sweeps, result files, studies and corpus analyses."""
