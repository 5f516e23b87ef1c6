"""A design and its clips as files: reading TOML, folders, uploads and zips, and writing them."""
