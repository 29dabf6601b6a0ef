exports_files(glob([
    "*.py",
    "*.sh",
]))
