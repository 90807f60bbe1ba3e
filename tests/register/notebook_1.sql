-- The notebook beside version_3.sql. Never change this file.
BEGIN TRANSACTION;
CREATE TABLE notes (code TEXT, name TEXT, text TEXT, PRIMARY KEY (code, name)) WITHOUT ROWID;
INSERT INTO "notes" VALUES('','village','Ferry');
INSERT INTO "notes" VALUES('','worker','W1');
INSERT INTO "notes" VALUES('4035-5737-2928','contact_phone','0700');
COMMIT;
