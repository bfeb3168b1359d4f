"""Pictures. Each is first a `Scene` of plain shapes, which `painting` gives to matplotlib and the report writes as SVG.

`catalogue` lists them. `tree` and `charts` serve any kind of target, and `targets` holds what depends on the kind.
"""
