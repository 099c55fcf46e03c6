# Third-party dependencies are listed once, in the root package.json, which is what npm installs.
# A workspace package lists only the siblings that it may import.
packages:
  - packages/*
  - services/*

# Their install scripts have nothing to do: the binaries ship prebuilt.
ignoredBuiltDependencies:
  - core-js
  - esbuild
  - isolated-vm
