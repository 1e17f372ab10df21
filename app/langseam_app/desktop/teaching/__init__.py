"""The commands and the dialog that teach langseam a language's profile, or make it forget one."""
