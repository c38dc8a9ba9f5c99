"""Fitting loops. Only this package imports JAX, so import it only in order to fit."""
