"""The programs that gpusolve is compared with. Each reads case folders (see case.py)."""
