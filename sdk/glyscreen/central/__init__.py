"""ODK Central: publishing the form, pulling its submissions, and keeping the phones' lists of people up to date."""
