"""Makes profiles from text, for `profiles.build` and for teaching."""
