-- A register in format 3. Never change this file.
PRAGMA application_id = 1196185939;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE device (name TEXT NOT NULL);
INSERT INTO "device" VALUES('device-c5d501fd');
CREATE TABLE records (code TEXT NOT NULL, id TEXT NOT NULL, cells TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (code, id)) WITHOUT ROWID;
INSERT INTO "records" VALUES('4035-5737-2928','rb74b2e5abe69acee','4035-5737-2928,rb74b2e5abe69acee,screening,2026-03-02,,,,,,yes,W1,Ferry,1,,,device-c5d501fd,,,1,no,52,f,,,,,,,,,,,,,,,,,,,,,,,,12.4,,,,,,refer,0.043484,no,diabetes_range,,dlpd-3c9aba30,intercept=0 slope=1 locally_calibrated=0 audit_share=0 threshold=0.01276388 missed_threshold=0.1 future_threshold=0.05,3,Lake clinic,extra_insured=no&extra_work=P%C3%AAche%2C+au+filet+%26+ligne',3775449968);
INSERT INTO "records" VALUES('6776-9872-4564','r30be4dce67bf8d73','6776-9872-4564,r30be4dce67bf8d73,screening,2026-03-02,,,,,,yes,W1,Ferry,2,,,device-c5d501fd,,,0,no,25,m,,,,20,,,,,,,,,,,,,,,,,,,,,,,,,,routine,0.002842,no,,,dlpd-3c9aba30,intercept=0 slope=1 locally_calibrated=0 audit_share=0 threshold=0.01276388 missed_threshold=0.1 future_threshold=0.05,,,',2872840635);
CREATE TABLE tally (records INTEGER NOT NULL, checksums INTEGER NOT NULL);
INSERT INTO "tally" VALUES(2,6648290603);
COMMIT;
