"""The measurements in docs/benchmarks.md. Run them with scripts/bench."""
