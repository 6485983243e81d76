"""Checks and cleans what people and models write."""
