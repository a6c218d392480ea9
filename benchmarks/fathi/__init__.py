"""The experiments of Fathi et al. 2011, on the `harmonic` engine."""
