"""What maintainers run: the generators of manuals, catalogues and pictures, and the harness."""
