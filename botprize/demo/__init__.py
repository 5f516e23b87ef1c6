"""Simulated studies, played through the same rules as real ones."""

from botprize.demo.studies import install_demo

__all__ = ["install_demo"]
