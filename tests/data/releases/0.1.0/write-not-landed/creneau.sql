BEGIN TRANSACTION;
CREATE TABLE addresses (
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	conversation INTEGER NOT NULL, 
	PRIMARY KEY (channel, address), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "addresses" VALUES('terminal','+33639980018',1);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE audit (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	at DATETIME NOT NULL, 
	type TEXT NOT NULL, 
	rule TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	reference TEXT, 
	facts TEXT NOT NULL, 
	conversation INTEGER, 
	person TEXT, 
	words TEXT
);
INSERT INTO "audit" VALUES(1,'2027-01-11 09:00:00.000000','message','read','covKqGiY',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"une LED jeudi à 17h","intent":{"acts":["book"],"treatments":["led"],"wish":{"options":[{"day":{"weekday":3},"at":"17:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(2,'2027-01-11 09:00:00.000000','offered','fits_wish','covKqGiY',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-14T16:55","start":"2027-01-14T17:00","end":"2027-01-14T17:25"}],"treatments":["led"]}',1,NULL,NULL);
INSERT INTO "audit" VALUES(3,'2027-01-11 09:00:00.000000','message','button','covKqGiY',NULL,'{"reader":"none","fallback":null}',1,NULL,'{"text":"jeu. 14 janv. 17h00","intent":{}}');
INSERT INTO "audit" VALUES(4,'2027-01-11 09:00:00.000000','message','read','covKqGiY',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(5,'2027-01-11 09:00:00.000000','read_back','ask_before_book','covKqGiY',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-14T16:55","start":"2027-01-14T17:00","end":"2027-01-14T17:25"}}',1,NULL,NULL);
INSERT INTO "audit" VALUES(6,'2027-01-11 09:00:00.000000','message','read','covKqGiY',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(7,'2027-01-11 09:00:00.000000','agreed','typed_yes','covKqGiY',NULL,'{}',1,NULL,NULL);
INSERT INTO "audit" VALUES(8,'2027-01-11 09:00:00.000000','delayed','sheet','',NULL,'{}',1,NULL,NULL);
CREATE TABLE bookings (
	reference TEXT NOT NULL, 
	conversation INTEGER NOT NULL, 
	phone TEXT NOT NULL, 
	verified BOOLEAN NOT NULL, 
	name TEXT NOT NULL, 
	treatments TEXT NOT NULL, 
	slot TEXT NOT NULL, 
	cell DATETIME NOT NULL, 
	made_on DATE NOT NULL, 
	standing TEXT NOT NULL, 
	PRIMARY KEY (reference), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE conversations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	phone TEXT, 
	state TEXT NOT NULL, 
	buttons TEXT NOT NULL, 
	stopped BOOLEAN NOT NULL, 
	reachable BOOLEAN NOT NULL, 
	heard_at DATETIME
);
INSERT INTO "conversations" VALUES(1,'terminal','+33639980018','+33639980018','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''led'',) None (''Salle 1'', ''2027-01-14 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"USZwhIqQ.0"},{"pick":"no","value":"book (''led'',) None (''Salle 1'', ''2027-01-14 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"USZwhIqQ.1"},{"pick":"slot","value":"book (''led'',) None","slot":["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"],"appointment":null,"id":"covKqGiY.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
CREATE TABLE handoffs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	draft TEXT, 
	slots TEXT NOT NULL, 
	opened_at DATETIME NOT NULL, 
	active_at DATETIME NOT NULL, 
	waiting_since DATETIME, 
	nudge_at DATETIME, 
	taken_by TEXT, 
	answered BOOLEAN NOT NULL, 
	closed_at DATETIME, 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE holds (
	room TEXT NOT NULL, 
	start DATETIME NOT NULL, 
	"end" DATETIME NOT NULL, 
	treatments TEXT NOT NULL, 
	conversation INTEGER NOT NULL, 
	expires DATETIME NOT NULL, 
	PRIMARY KEY (room, start), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 16:45:00.000000','2027-01-14 17:00:00.000000','["led"]',1,'2027-01-14 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 17:00:00.000000','2027-01-14 17:15:00.000000','["led"]',1,'2027-01-14 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 17:15:00.000000','2027-01-14 17:30:00.000000','["led"]',1,'2027-01-14 16:55:00.000000');
CREATE TABLE inbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	"key" TEXT NOT NULL, 
	lane TEXT, 
	event TEXT, 
	attempts INTEGER NOT NULL, 
	received DOUBLE NOT NULL, 
	at DATETIME NOT NULL, 
	UNIQUE ("key")
);
INSERT INTO "inbox" VALUES(1,'6ebc4a85d36e4fdab79d9e29cc49a4d8',NULL,NULL,1,1.79836711247037982935e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(2,'12ccc367a0ec471fb09a91ee1f6a26b5',NULL,NULL,1,1.79836711256904673581e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(3,'5c725c807850408191c598a72ba02315',NULL,NULL,1,1.798367112609714508e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(4,'ba0c80a08e8d402ca6bf47bb8a0c41ea',NULL,NULL,1,1.79836711264488172535e+09,'2027-01-11 09:00:00.000000');
CREATE TABLE lease (
	id INTEGER NOT NULL, 
	holder TEXT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "lease" VALUES(1,'',0.0);
CREATE TABLE lines (
	id INTEGER NOT NULL, 
	conversation INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	who TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "lines" VALUES(1,1,'2027-01-11 09:00:00.000000','patient','une LED jeudi à 17h');
INSERT INTO "lines" VALUES(2,1,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

LED : voici ce que je peux vous proposer.
1. jeudi 14 janvier à 17h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(3,1,'2027-01-11 09:00:00.000000','patient','jeu. 14 janv. 17h00');
INSERT INTO "lines" VALUES(4,1,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(5,1,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(6,1,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Paul Durand, jeudi 14 janvier à 17h00 (arrivée à 16h55).
Je réserve ?');
INSERT INTO "lines" VALUES(7,1,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(8,1,'2027-01-11 09:00:00.000000','assistant','Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.');
CREATE TABLE marks (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	conversation INTEGER, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
CREATE TABLE operations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation INTEGER NOT NULL, 
	request TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	attempt TEXT NOT NULL, 
	tries INTEGER NOT NULL, 
	edits TEXT NOT NULL, 
	told TEXT NOT NULL, 
	approver TEXT NOT NULL, 
	queued DOUBLE NOT NULL, 
	deadline DATETIME NOT NULL, 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "operations" VALUES(1,1,'{"draft":{"goal":"book","id":"covKqGiY","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-14","last":"2027-01-14","weekdays":[]},"hours":{"start":1020,"end":1050,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"]],"seen":["2027-01-14T17:00:00"],"slot":["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"phone":"+33639980018","verified":true,"agreed_at":"2027-01-11T09:00:00"}','XTQNSR','writing','6e424b60264144a9a9f90f8308886462',1,'[{"place":["2027-01-14",34,2],"room":"Salle 1","start":"2027-01-14T16:45:00","before":"","after":"Paul Durand\nLED\n06 39 98 00 18\narrivée 16:55 #XTQNSR","unmerge":null,"overlaps":false},{"place":["2027-01-14",35,2],"room":"Salle 1","start":"2027-01-14T17:00:00","before":"","after":"↓ #XTQNSR","unmerge":null,"overlaps":false},{"place":["2027-01-14",36,2],"room":"Salle 1","start":"2027-01-14T17:15:00","before":"","after":"↓ #XTQNSR","unmerge":null,"overlaps":false}]','noted','',1.79836711266989517209e+09,'2027-01-11 09:30:00.000000');
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation INTEGER, 
	channel TEXT NOT NULL, 
	lane TEXT, 
	kind TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	message TEXT, 
	status TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	queued DOUBLE NOT NULL, 
	not_before DOUBLE NOT NULL, 
	started DOUBLE, 
	at DATETIME NOT NULL, 
	ref TEXT, 
	source TEXT, 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "outbox" VALUES(1,1,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980018","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLED : voici ce que je peux vous proposer.\n1. jeudi 14 janvier à 17h00\nCela vous convient-il ?","buttons":[{"id":"covKqGiY.0","label":"jeu. 14 janv. 17h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711252236819262e+09,0.0,1.79836711253555631639e+09,'2027-01-11 09:00:00.000000','terminal:dee988044acc',NULL);
INSERT INTO "outbox" VALUES(2,1,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980018","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711258401703837e+09,0.0,1.79836711259555387496e+09,'2027-01-11 09:00:00.000000','terminal:7bbc8f895bf9',NULL);
INSERT INTO "outbox" VALUES(3,1,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980018","text":"Je récapitule : LED pour Paul Durand, jeudi 14 janvier à 17h00 (arrivée à 16h55).\nJe réserve ?","buttons":[{"id":"USZwhIqQ.0","label":"Oui"},{"id":"USZwhIqQ.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711262255978579e+09,0.0,1.79836711263372564309e+09,'2027-01-11 09:00:00.000000','terminal:867628dd7923',NULL);
INSERT INTO "outbox" VALUES(4,1,'terminal',NULL,'reply','delayed.sheet',0,'{"address":"+33639980018","text":"Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711269516873364e+09,0.0,1.79836711270156359666e+09,'2027-01-11 09:00:00.000000','terminal:e18be9040278',NULL);
CREATE INDEX ix_audit_at ON audit (at);
CREATE INDEX ix_audit_conversation ON audit (conversation);
CREATE INDEX ix_audit_reference ON audit (reference);
CREATE INDEX ix_audit_thread ON audit (thread);
CREATE INDEX ix_conversations_phone ON conversations (phone);
CREATE INDEX ix_inbox_at ON inbox (at);
CREATE INDEX ix_inbox_lane ON inbox (lane);
CREATE INDEX ix_addresses_conversation ON addresses (conversation);
CREATE INDEX ix_bookings_cell ON bookings (cell);
CREATE INDEX ix_bookings_conversation ON bookings (conversation);
CREATE INDEX ix_bookings_phone ON bookings (phone);
CREATE INDEX ix_handoffs_closed_at ON handoffs (closed_at);
CREATE INDEX ix_handoffs_conversation ON handoffs (conversation);
CREATE INDEX ix_holds_conversation ON holds (conversation);
CREATE INDEX ix_lines_at ON lines (at);
CREATE INDEX ix_lines_conversation ON lines (conversation);
CREATE INDEX ix_marks_conversation ON marks (conversation);
CREATE INDEX ix_operations_conversation ON operations (conversation);
CREATE INDEX ix_outbox_at ON outbox (at);
CREATE INDEX ix_outbox_conversation ON outbox (conversation);
CREATE INDEX ix_outbox_lane ON outbox (lane);
CREATE INDEX ix_outbox_ref ON outbox (ref);
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit FOR EACH ROW BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_no_edit BEFORE UPDATE ON audit FOR EACH ROW WHEN (NEW.id IS NOT OLD.id OR NEW.at IS NOT OLD.at OR NEW.type IS NOT OLD.type OR NEW.rule IS NOT OLD.rule OR NEW.thread IS NOT OLD.thread OR NEW.reference IS NOT OLD.reference OR NEW.facts IS NOT OLD.facts OR (NEW.conversation IS NOT NULL AND NEW.conversation IS NOT OLD.conversation) OR (NEW.person IS NOT NULL AND NEW.person IS NOT OLD.person) OR (NEW.words IS NOT NULL AND NEW.words IS NOT OLD.words)) BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',4);
INSERT INTO "sqlite_sequence" VALUES('conversations',1);
INSERT INTO "sqlite_sequence" VALUES('audit',8);
INSERT INTO "sqlite_sequence" VALUES('outbox',4);
INSERT INTO "sqlite_sequence" VALUES('operations',1);
COMMIT;
