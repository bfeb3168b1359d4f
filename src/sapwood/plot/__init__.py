"""Pictures. Each is first a `Scene` of plain shapes, which matplotlib paints here and the report writes as SVG."""
