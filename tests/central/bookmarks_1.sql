CREATE TABLE bookmarks (form TEXT PRIMARY KEY, since TEXT, began TEXT, reached TEXT);
INSERT INTO bookmarks VALUES ('glyscreen_lake_district in project 1 at https://central.example.org', '2027-01-04T15:15:00.000Z', '2027-01-11T09:00:00.000Z', '2027-01-08T11:20:31.417Z');
