"""The page, built of NiceGUI's elements. What users wrote only ever goes into it as text."""
