"""Stands in for Skylib's bzl_library, which only serves to generate documentation."""

def bzl_library(**_attributes):
    pass
