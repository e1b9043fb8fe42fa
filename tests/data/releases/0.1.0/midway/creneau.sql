BEGIN TRANSACTION;
CREATE TABLE addresses (
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	conversation INTEGER NOT NULL, 
	PRIMARY KEY (channel, address), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "addresses" VALUES('terminal','+33639980002',1);
INSERT INTO "addresses" VALUES('terminal','+33639980011',2);
INSERT INTO "addresses" VALUES('terminal','+33639980012',3);
INSERT INTO "addresses" VALUES('terminal','+33639980013',4);
INSERT INTO "addresses" VALUES('terminal','+33639980014',5);
INSERT INTO "addresses" VALUES('terminal','+33639980015',6);
INSERT INTO "addresses" VALUES('terminal','+33639980016',7);
INSERT INTO "addresses" VALUES('terminal','typist',8);
INSERT INTO "addresses" VALUES('terminal','+33639980019',9);
INSERT INTO "addresses" VALUES('terminal','+33639980018',10);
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
INSERT INTO "audit" VALUES(1,'2027-01-11 09:00:00.000000','message','read','',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"bonjour","intent":{"acts":["chat"],"courtesy":"greeting","language":"fr"}}');
INSERT INTO "audit" VALUES(2,'2027-01-11 09:00:00.000000','reminded','days_before','',NULL,'{"start":"2027-01-13T10:00"}',1,NULL,NULL);
INSERT INTO "audit" VALUES(3,'2027-01-11 09:00:00.000000','message','read','XN4spTJO',NULL,'{"reader":"builtin","fallback":null}',2,NULL,'{"text":"un peeling jeudi à 11h","intent":{"acts":["book"],"treatments":["peeling"],"wish":{"options":[{"day":{"weekday":3},"at":"11:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(4,'2027-01-11 09:00:00.000000','offered','fits_wish','XN4spTJO',NULL,'{"treatment":"peeling","slots":[{"room":"Salle 1","arrival":"2027-01-14T10:45","start":"2027-01-14T11:00","end":"2027-01-14T11:30"}],"treatments":["peeling"]}',2,NULL,NULL);
INSERT INTO "audit" VALUES(5,'2027-01-11 09:00:00.000000','message','button','XN4spTJO',NULL,'{"reader":"none","fallback":null}',2,NULL,'{"text":"jeu. 14 janv. 11h00","intent":{}}');
INSERT INTO "audit" VALUES(6,'2027-01-11 09:00:00.000000','message','read','XN4spTJO',NULL,'{"reader":"builtin","fallback":null}',2,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(7,'2027-01-11 09:00:00.000000','read_back','ask_before_book','XN4spTJO',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-14T10:45","start":"2027-01-14T11:00","end":"2027-01-14T11:30"}}',2,NULL,NULL);
INSERT INTO "audit" VALUES(8,'2027-01-11 09:00:00.000000','message','read','l5EVHJxG',NULL,'{"reader":"builtin","fallback":null}',3,NULL,'{"text":"un peeling vendredi à 11h et un drainage samedi","intent":{"acts":["book"],"treatments":["peeling"],"wish":{"options":[{"day":{"weekday":4},"at":"11:00:00"}]},"language":"fr","then":{"acts":["book"],"treatments":["drainage"],"wish":{"options":[{"day":{"weekday":5}}]}}}}');
INSERT INTO "audit" VALUES(9,'2027-01-11 09:00:00.000000','offered','fits_wish','l5EVHJxG',NULL,'{"treatment":"peeling","slots":[{"room":"Salle 1","arrival":"2027-01-15T10:45","start":"2027-01-15T11:00","end":"2027-01-15T11:30"}],"treatments":["peeling"]}',3,NULL,NULL);
INSERT INTO "audit" VALUES(10,'2027-01-11 09:00:00.000000','message','button','l5EVHJxG',NULL,'{"reader":"none","fallback":null}',3,NULL,'{"text":"ven. 15 janv. 11h00","intent":{}}');
INSERT INTO "audit" VALUES(11,'2027-01-11 09:00:00.000000','message','read','l5EVHJxG',NULL,'{"reader":"builtin","fallback":null}',3,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(12,'2027-01-11 09:00:00.000000','read_back','ask_before_book','l5EVHJxG',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-15T10:45","start":"2027-01-15T11:00","end":"2027-01-15T11:30"}}',3,NULL,NULL);
INSERT INTO "audit" VALUES(13,'2027-01-11 09:00:00.000000','message','read','9ntDGyri',NULL,'{"reader":"builtin","fallback":null}',4,NULL,'{"text":"un drainage vendredi","intent":{"acts":["book"],"treatments":["drainage"],"wish":{"options":[{"day":{"weekday":4}}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(14,'2027-01-11 09:00:00.000000','message','read','4rmuMWll',NULL,'{"reader":"builtin","fallback":null}',5,NULL,'{"text":"annulez mes rdv","intent":{"acts":["cancel"],"language":"fr","several":true}}');
INSERT INTO "audit" VALUES(15,'2027-01-11 09:00:00.000000','read_back','ask_before_cancel','4rmuMWll',NULL,'{"slot":null}',5,NULL,NULL);
INSERT INTO "audit" VALUES(16,'2027-01-11 09:00:00.000000','message','read','16wT7GCM',NULL,'{"reader":"builtin","fallback":null}',6,NULL,'{"text":"une cryolipolyse jeudi","intent":{"acts":["book"],"treatments":["cryo"],"wish":{"options":[{"day":{"weekday":3}}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(17,'2027-01-11 09:00:00.000000','handoff','not_bookable','16wT7GCM',NULL,'{"id":1,"reason":"not_bookable"}',6,NULL,NULL);
INSERT INTO "audit" VALUES(18,'2027-01-11 09:00:00.000000','message','read','fDRVujBz',NULL,'{"reader":"builtin","fallback":null}',7,NULL,'{"text":"une LED vendredi à 17h","intent":{"acts":["book"],"treatments":["led"],"wish":{"options":[{"day":{"weekday":4},"at":"17:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(19,'2027-01-11 09:00:00.000000','offered','fits_wish','fDRVujBz',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-15T16:55","start":"2027-01-15T17:00","end":"2027-01-15T17:25"}],"treatments":["led"]}',7,NULL,NULL);
INSERT INTO "audit" VALUES(20,'2027-01-11 09:00:00.000000','message','button','fDRVujBz',NULL,'{"reader":"none","fallback":null}',7,NULL,'{"text":"ven. 15 janv. 17h00","intent":{}}');
INSERT INTO "audit" VALUES(21,'2027-01-11 09:00:00.000000','message','read','fDRVujBz',NULL,'{"reader":"builtin","fallback":null}',7,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(22,'2027-01-11 09:00:00.000000','read_back','ask_before_book','fDRVujBz',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-15T16:55","start":"2027-01-15T17:00","end":"2027-01-15T17:25"}}',7,NULL,NULL);
INSERT INTO "audit" VALUES(23,'2027-01-11 09:00:00.000000','message','read','fDRVujBz',NULL,'{"reader":"builtin","fallback":null}',7,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(24,'2027-01-11 09:00:00.000000','agreed','typed_yes','fDRVujBz',NULL,'{}',7,NULL,NULL);
INSERT INTO "audit" VALUES(25,'2027-01-11 09:00:00.000000','booked','rechecked_on_fresh_read','fDRVujBz','MPDJNP','{"treatment":"led","room":"Salle 1","arrival":"2027-01-15T16:55","start":"2027-01-15T17:00","end":"2027-01-15T17:25","approved_by":null,"treatments":["led"]}',7,'{"name":"Paul Durand","phone":"+33639980016","cells":[{"cell":"2027-01-15!B34","before":"","after":"Paul Durand\nLED\n06 39 98 00 16\narrivée 16:55 #MPDJNP"},{"cell":"2027-01-15!B35","before":"","after":"↓ #MPDJNP"},{"cell":"2027-01-15!B36","before":"","after":"↓ #MPDJNP"}]}',NULL);
INSERT INTO "audit" VALUES(26,'2027-01-11 09:00:00.000000','message','read','',NULL,'{"reader":"builtin","fallback":null}',8,NULL,'{"text":"mon numéro est le 06 39 98 00 17","intent":{"phone":"+33639980017","language":"fr"}}');
INSERT INTO "audit" VALUES(27,'2027-01-11 09:00:00.000000','message','read','XgM7uSBW',NULL,'{"reader":"builtin","fallback":null}',9,NULL,'{"text":"une LED samedi à 17h","intent":{"acts":["book"],"treatments":["led"],"wish":{"options":[{"day":{"weekday":5},"at":"17:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(28,'2027-01-11 09:00:00.000000','offered','fits_wish','XgM7uSBW',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-16T16:55","start":"2027-01-16T17:00","end":"2027-01-16T17:25"}],"treatments":["led"]}',9,NULL,NULL);
INSERT INTO "audit" VALUES(29,'2027-01-11 09:00:00.000000','message','button','XgM7uSBW',NULL,'{"reader":"none","fallback":null}',9,NULL,'{"text":"sam. 16 janv. 17h00","intent":{}}');
INSERT INTO "audit" VALUES(30,'2027-01-11 09:00:00.000000','message','read','XgM7uSBW',NULL,'{"reader":"builtin","fallback":null}',9,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(31,'2027-01-11 09:00:00.000000','read_back','ask_before_book','XgM7uSBW',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-16T16:55","start":"2027-01-16T17:00","end":"2027-01-16T17:25"}}',9,NULL,NULL);
INSERT INTO "audit" VALUES(32,'2027-01-11 09:00:00.000000','message','read','XgM7uSBW',NULL,'{"reader":"builtin","fallback":null}',9,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(33,'2027-01-11 09:00:00.000000','agreed','typed_yes','XgM7uSBW',NULL,'{}',9,NULL,NULL);
INSERT INTO "audit" VALUES(34,'2027-01-11 09:00:00.000000','delayed','approval','',NULL,'{}',9,NULL,NULL);
INSERT INTO "audit" VALUES(35,'2027-01-11 09:00:00.000000','message','read','1YtLrYu7',NULL,'{"reader":"builtin","fallback":null}',10,NULL,'{"text":"une LED jeudi à 17h","intent":{"acts":["book"],"treatments":["led"],"wish":{"options":[{"day":{"weekday":3},"at":"17:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(36,'2027-01-11 09:00:00.000000','offered','fits_wish','1YtLrYu7',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-14T16:55","start":"2027-01-14T17:00","end":"2027-01-14T17:25"}],"treatments":["led"]}',10,NULL,NULL);
INSERT INTO "audit" VALUES(37,'2027-01-11 09:00:00.000000','message','button','1YtLrYu7',NULL,'{"reader":"none","fallback":null}',10,NULL,'{"text":"jeu. 14 janv. 17h00","intent":{}}');
INSERT INTO "audit" VALUES(38,'2027-01-11 09:00:00.000000','message','read','1YtLrYu7',NULL,'{"reader":"builtin","fallback":null}',10,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(39,'2027-01-11 09:00:00.000000','read_back','ask_before_book','1YtLrYu7',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-14T16:55","start":"2027-01-14T17:00","end":"2027-01-14T17:25"}}',10,NULL,NULL);
INSERT INTO "audit" VALUES(40,'2027-01-11 09:00:00.000000','message','read','1YtLrYu7',NULL,'{"reader":"builtin","fallback":null}',10,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(41,'2027-01-11 09:00:00.000000','agreed','typed_yes','1YtLrYu7',NULL,'{}',10,NULL,NULL);
INSERT INTO "audit" VALUES(42,'2027-01-11 09:00:00.000000','delayed','sheet','',NULL,'{}',10,NULL,NULL);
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
INSERT INTO "bookings" VALUES('MPDJNP',7,'+33639980016',1,'Paul Durand','["led"]','["Salle 1","2027-01-15T16:55:00","2027-01-15T17:00:00","2027-01-15T17:25:00"]','2027-01-15 16:45:00.000000','2027-01-11','booked');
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
INSERT INTO "conversations" VALUES(1,'terminal','+33639980002','+33639980002','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"attend","value":"","slot":null,"appointment":{"room":"Salle 1","start":"2027-01-13T10:00:00","end":"2027-01-13T10:30:00","name":"Nadia Benali","treatments":["led"],"arrival":null,"reference":null},"id":"6EOB_8_F.0"},{"pick":"move","value":"","slot":null,"appointment":{"room":"Salle 1","start":"2027-01-13T10:00:00","end":"2027-01-13T10:30:00","name":"Nadia Benali","treatments":["led"],"arrival":null,"reference":null},"id":"6EOB_8_F.1"},{"pick":"cancel","value":"","slot":null,"appointment":{"room":"Salle 1","start":"2027-01-13T10:00:00","end":"2027-01-13T10:30:00","name":"Nadia Benali","treatments":["led"],"arrival":null,"reference":null},"id":"6EOB_8_F.2"}],"earlier_choices":[{"pick":"book","value":"","slot":null,"appointment":null,"id":"HvDLA2ZU.0"},{"pick":"list","value":"","slot":null,"appointment":null,"id":"HvDLA2ZU.1"},{"pick":"reception","value":"","slot":null,"appointment":null,"id":"HvDLA2ZU.2"}],"heard_at":"2027-01-11T09:00:00"}','[{"id":"6EOB_8_F.0","label":"Je serai là"},{"id":"6EOB_8_F.1","label":"Déplacer le RDV"},{"id":"6EOB_8_F.2","label":"Annuler le RDV"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(2,'terminal','+33639980011','+33639980011','{"language":"fr","introduced":true,"awaiting":"confirmation","draft":{"goal":"book","id":"XN4spTJO","treatments":["peeling"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-14","last":"2027-01-14","weekdays":[]},"hours":{"start":660,"end":690,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-14T10:45:00","2027-01-14T11:00:00","2027-01-14T11:30:00"]],"seen":["2027-01-14T11:00:00"],"slot":["Salle 1","2027-01-14T10:45:00","2027-01-14T11:00:00","2027-01-14T11:30:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"yes","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-14 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"0o1mKZat.0"},{"pick":"no","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-14 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"0o1mKZat.1"}],"earlier_choices":[{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 1","2027-01-14T10:45:00","2027-01-14T11:00:00","2027-01-14T11:30:00"],"appointment":null,"id":"XN4spTJO.0"}],"heard_at":"2027-01-11T09:00:00"}','[{"id":"0o1mKZat.0","label":"Oui"},{"id":"0o1mKZat.1","label":"Non"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(3,'terminal','+33639980012','+33639980012','{"language":"fr","introduced":true,"awaiting":"confirmation","draft":{"goal":"book","id":"l5EVHJxG","treatments":["peeling"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-15","last":"2027-01-15","weekdays":[]},"hours":{"start":660,"end":690,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-15T10:45:00","2027-01-15T11:00:00","2027-01-15T11:30:00"]],"seen":["2027-01-15T11:00:00"],"slot":["Salle 1","2027-01-15T10:45:00","2027-01-15T11:00:00","2027-01-15T11:30:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":{"goal":"book","id":"l5EVHJxG+","treatments":["drainage"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-16","last":"2027-01-16","weekdays":[]},"hours":{"start":0,"end":1440,"fit":"bounds"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"yes","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-15 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"pf1-ywSv.0"},{"pick":"no","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-15 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"pf1-ywSv.1"}],"earlier_choices":[{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 1","2027-01-15T10:45:00","2027-01-15T11:00:00","2027-01-15T11:30:00"],"appointment":null,"id":"l5EVHJxG.0"}],"heard_at":"2027-01-11T09:00:00"}','[{"id":"pf1-ywSv.0","label":"Oui"},{"id":"pf1-ywSv.1","label":"Non"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(4,'terminal','+33639980013','+33639980013','{"language":"fr","introduced":true,"awaiting":"name","draft":{"goal":"book","id":"9ntDGyri","treatments":["drainage"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-15","last":"2027-01-15","weekdays":[]},"hours":{"start":0,"end":1440,"fit":"bounds"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"name","value":"Anne Girard","slot":null,"appointment":null,"id":"9ntDGyri.0"},{"pick":"name","value":"Lucie Girard","slot":null,"appointment":null,"id":"9ntDGyri.1"}],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[{"id":"9ntDGyri.0","label":"Anne Girard"},{"id":"9ntDGyri.1","label":"Lucie Girard"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(5,'terminal','+33639980014','+33639980014','{"language":"fr","introduced":true,"awaiting":"confirmation","draft":{"goal":"cancel","id":"4rmuMWll","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Omar Sy","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":{"room":"Salle 1","start":"2027-01-20T10:00:00","end":"2027-01-20T10:30:00","name":"Omar Sy","treatments":["led"],"arrival":null,"reference":null},"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":{"goal":"cancel","id":"4rmuMWll+","treatments":[],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":{"room":"Salle 1","start":"2027-01-21T10:00:00","end":"2027-01-21T10:30:00","name":"Omar Sy","treatments":["led"],"arrival":null,"reference":null},"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"yes","value":"cancel (''led'',) 2027-01-20 10:00:00 None Omar Sy","slot":null,"appointment":null,"id":"4rmuMWll.0"},{"pick":"no","value":"cancel (''led'',) 2027-01-20 10:00:00 None Omar Sy","slot":null,"appointment":null,"id":"4rmuMWll.1"}],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[{"id":"4rmuMWll.0","label":"Oui"},{"id":"4rmuMWll.1","label":"Non"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(6,'terminal','+33639980015','+33639980015','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":1,"choices":[],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(7,'terminal','+33639980016','+33639980016','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":"MPDJNP","misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''led'',) None (''Salle 1'', ''2027-01-15 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"bEgdjm3y.0"},{"pick":"no","value":"book (''led'',) None (''Salle 1'', ''2027-01-15 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"bEgdjm3y.1"},{"pick":"slot","value":"book (''led'',) None","slot":["Salle 1","2027-01-15T16:55:00","2027-01-15T17:00:00","2027-01-15T17:25:00"],"appointment":null,"id":"fDRVujBz.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(8,'terminal','typist',NULL,'{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"","typed_phone":"+33639980017","mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"book","value":"","slot":null,"appointment":null,"id":"CHAATmb2.0"},{"pick":"list","value":"","slot":null,"appointment":null,"id":"CHAATmb2.1"},{"pick":"reception","value":"","slot":null,"appointment":null,"id":"CHAATmb2.2"}],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[{"id":"CHAATmb2.0","label":"Prendre rendez-vous"},{"id":"CHAATmb2.1","label":"Mes rendez-vous"},{"id":"CHAATmb2.2","label":"Parler à l''accueil"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(9,'terminal','+33639980019','+33639980019','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''led'',) None (''Salle 1'', ''2027-01-16 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"y1wsP26o.0"},{"pick":"no","value":"book (''led'',) None (''Salle 1'', ''2027-01-16 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"y1wsP26o.1"},{"pick":"slot","value":"book (''led'',) None","slot":["Salle 1","2027-01-16T16:55:00","2027-01-16T17:00:00","2027-01-16T17:25:00"],"appointment":null,"id":"XgM7uSBW.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(10,'terminal','+33639980018','+33639980018','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''led'',) None (''Salle 1'', ''2027-01-14 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"CTbhPAJp.0"},{"pick":"no","value":"book (''led'',) None (''Salle 1'', ''2027-01-14 17:00:00'') Paul Durand","slot":null,"appointment":null,"id":"CTbhPAJp.1"},{"pick":"slot","value":"book (''led'',) None","slot":["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"],"appointment":null,"id":"1YtLrYu7.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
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
INSERT INTO "handoffs" VALUES(1,6,'not_bookable','{"goal":"book","id":"16wT7GCM","treatments":["cryo"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-14","last":"2027-01-14","weekdays":[]},"hours":{"start":0,"end":1440,"fit":"bounds"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false}','[["Salle 1","2027-01-14T09:00:00","2027-01-14T09:15:00","2027-01-14T10:30:00"],["Salle 1","2027-01-14T12:45:00","2027-01-14T13:00:00","2027-01-14T14:15:00"],["Salle 1","2027-01-14T17:30:00","2027-01-14T17:45:00","2027-01-14T19:00:00"]]','2027-01-11 09:00:00.000000','2027-01-11 09:00:00.000000','2027-01-11 09:00:00.000000','2027-01-11 09:30:00.000000',NULL,0,NULL);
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
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 10:45:00.000000','2027-01-14 11:00:00.000000','["peeling"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 11:00:00.000000','2027-01-14 11:15:00.000000','["peeling"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 11:15:00.000000','2027-01-14 11:30:00.000000','["peeling"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 10:45:00.000000','2027-01-15 11:00:00.000000','["peeling"]',3,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 11:00:00.000000','2027-01-15 11:15:00.000000','["peeling"]',3,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 11:15:00.000000','2027-01-15 11:30:00.000000','["peeling"]',3,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-16 16:45:00.000000','2027-01-16 17:00:00.000000','["led"]',9,'2027-01-16 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-16 17:00:00.000000','2027-01-16 17:15:00.000000','["led"]',9,'2027-01-16 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-16 17:15:00.000000','2027-01-16 17:30:00.000000','["led"]',9,'2027-01-16 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 16:45:00.000000','2027-01-14 17:00:00.000000','["led"]',10,'2027-01-14 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 17:00:00.000000','2027-01-14 17:15:00.000000','["led"]',10,'2027-01-14 16:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-14 17:15:00.000000','2027-01-14 17:30:00.000000','["led"]',10,'2027-01-14 16:55:00.000000');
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
INSERT INTO "inbox" VALUES(1,'5d4ee6a7d1cb491f829cb4632c3b3f57',NULL,NULL,1,1.79836711025855875019e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(2,'493f39517e9f4a15b0ad11745480f017',NULL,NULL,1,1.79836711099828362465e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(3,'b67c2fd33dbf4d5ab55fcf46649d67a0',NULL,NULL,1,1.79836711106250166894e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(4,'de711ff04d0f48c99c0a65b0ec72185d',NULL,NULL,1,1.79836711112985491757e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(5,'2b429f164d3b4de3890b09a906b6e2a8',NULL,NULL,1,1.79836711119285941121e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(6,'47126d927fda45a883e69a2c90586e37',NULL,NULL,1,1.79836711125411796569e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(7,'6fbd2e64d9074d37963d85109c32d3bb',NULL,NULL,1,1.7983671112953009605e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(8,'c6a58c1d1ebf4e338c4d621c83ea2a12',NULL,NULL,1,1.79836711134105610844e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(9,'813ea0b5b555461ab408fc3a566b3356',NULL,NULL,1,1.7983671113971765041e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(10,'fb78a32e316d4f4fa2bd8b650d4168e6',NULL,NULL,1,1.79836711143696904185e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(11,'f29dfb8e3dff443db7aef29db6ab5907',NULL,NULL,1,1.79836711151559233666e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(12,'739e0dbdb5ff49048450dd28ffe118fe',NULL,NULL,1,1.79836711156181573863e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(13,'306021f6917c40aeb3581c9f407a9895',NULL,NULL,1,1.79836711159701895714e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(14,'a3ceae07ec514aa8b98cac8304583110',NULL,NULL,1,1.79836711163778257367e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(15,'6b892d63e6f340d186044003b4f90dbc',NULL,NULL,1,1.79836711175389361381e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(16,'c189807a36f74ebaaef674771a1872e9',NULL,NULL,1,1.79836711179382300381e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(17,'a15f23c4a58b43a68b7746cedc483090',NULL,NULL,1,1.79836711183390140535e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(18,'6abcb7e1c6b04df885205dfad1bd8160',NULL,NULL,1,1.79836711187426471708e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(19,'b64f662012b24d8cb8aac7680893c766',NULL,NULL,1,1.79836711191693472862e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(20,'72a96670e16449a985cee55bbb65eb04',NULL,NULL,1,1.79836711197431039803e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(21,'5ad29da2d8cd4690bb7351c407044ad2',NULL,NULL,1,1.79836711201699256902e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(22,'a226a1b221a24118bf76c11c92a712bb',NULL,NULL,1,1.79836711206174445151e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(23,'e5737245e9984d8ab54715077a127d8a',NULL,NULL,1,1798367112.10506,'2027-01-11 09:00:00.000000');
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
INSERT INTO "lines" VALUES(1,1,'2027-01-11 09:00:00.000000','patient','bonjour');
INSERT INTO "lines" VALUES(2,1,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Que puis-je faire pour vous ? Je peux prendre, déplacer ou annuler un rendez-vous.');
INSERT INTO "lines" VALUES(3,1,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, petit rappel : nous vous attendons mercredi 13 janvier à 10h00.
Adresse : 1 rue des Essais, Lyon.
Serez-vous là ? (STOP pour ne plus recevoir de rappels)');
INSERT INTO "lines" VALUES(4,2,'2027-01-11 09:00:00.000000','patient','un peeling jeudi à 11h');
INSERT INTO "lines" VALUES(5,2,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Peeling : voici ce que je peux vous proposer.
1. jeudi 14 janvier à 11h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(6,2,'2027-01-11 09:00:00.000000','patient','jeu. 14 janv. 11h00');
INSERT INTO "lines" VALUES(7,2,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(8,2,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(9,2,'2027-01-11 09:00:00.000000','assistant','Je récapitule : Peeling pour Paul Durand, jeudi 14 janvier à 11h00 (arrivée à 10h45).
Je réserve ?');
INSERT INTO "lines" VALUES(10,3,'2027-01-11 09:00:00.000000','patient','un peeling vendredi à 11h et un drainage samedi');
INSERT INTO "lines" VALUES(11,3,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Je m''occupe de l''autre soin juste après celui-ci.

Peeling : voici ce que je peux vous proposer.
1. vendredi 15 janvier à 11h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(12,3,'2027-01-11 09:00:00.000000','patient','ven. 15 janv. 11h00');
INSERT INTO "lines" VALUES(13,3,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(14,3,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(15,3,'2027-01-11 09:00:00.000000','assistant','Je récapitule : Peeling pour Paul Durand, vendredi 15 janvier à 11h00 (arrivée à 10h45).
Je réserve ?');
INSERT INTO "lines" VALUES(16,4,'2027-01-11 09:00:00.000000','patient','un drainage vendredi');
INSERT INTO "lines" VALUES(17,4,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Pour qui est ce rendez-vous ?
1. Anne Girard
2. Lucie Girard
Choisissez, ou écrivez le prénom et le nom.');
INSERT INTO "lines" VALUES(18,5,'2027-01-11 09:00:00.000000','patient','annulez mes rdv');
INSERT INTO "lines" VALUES(19,5,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Je récapitule : LED pour Omar Sy, mercredi 20 janvier à 10h00.
J''annule ce rendez-vous ?');
INSERT INTO "lines" VALUES(20,6,'2027-01-11 09:00:00.000000','patient','une cryolipolyse jeudi');
INSERT INTO "lines" VALUES(21,6,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Le soin « Cryolipolyse » s''organise avec l''accueil. Je lui transmets votre demande.

Une personne vous répond ici dès que possible.');
INSERT INTO "lines" VALUES(22,7,'2027-01-11 09:00:00.000000','patient','une LED vendredi à 17h');
INSERT INTO "lines" VALUES(23,7,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

LED : voici ce que je peux vous proposer.
1. vendredi 15 janvier à 17h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(24,7,'2027-01-11 09:00:00.000000','patient','ven. 15 janv. 17h00');
INSERT INTO "lines" VALUES(25,7,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(26,7,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(27,7,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Paul Durand, vendredi 15 janvier à 17h00 (arrivée à 16h55).
Je réserve ?');
INSERT INTO "lines" VALUES(28,7,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(29,7,'2027-01-11 09:00:00.000000','assistant','C''est réservé ✅
LED, vendredi 15 janvier à 17h00.
Merci d''arriver à 16h55, 5 minutes avant, pour la préparation.
Adresse : 1 rue des Essais, Lyon.');
INSERT INTO "lines" VALUES(30,8,'2027-01-11 09:00:00.000000','patient','mon numéro est le 06 39 98 00 17');
INSERT INTO "lines" VALUES(31,8,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

C''est noté, merci. Que puis-je faire pour vous ?');
INSERT INTO "lines" VALUES(32,9,'2027-01-11 09:00:00.000000','patient','une LED samedi à 17h');
INSERT INTO "lines" VALUES(33,9,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

LED : voici ce que je peux vous proposer.
1. samedi 16 janvier à 17h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(34,9,'2027-01-11 09:00:00.000000','patient','sam. 16 janv. 17h00');
INSERT INTO "lines" VALUES(35,9,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(36,9,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(37,9,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Paul Durand, samedi 16 janvier à 17h00 (arrivée à 16h55).
Je réserve ?');
INSERT INTO "lines" VALUES(38,9,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(39,9,'2027-01-11 09:00:00.000000','assistant','Votre demande est notée. L''accueil doit la valider : je vous écris dès que c''est fait.');
INSERT INTO "lines" VALUES(40,10,'2027-01-11 09:00:00.000000','patient','une LED jeudi à 17h');
INSERT INTO "lines" VALUES(41,10,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

LED : voici ce que je peux vous proposer.
1. jeudi 14 janvier à 17h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(42,10,'2027-01-11 09:00:00.000000','patient','jeu. 14 janv. 17h00');
INSERT INTO "lines" VALUES(43,10,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(44,10,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(45,10,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Paul Durand, jeudi 14 janvier à 17h00 (arrivée à 16h55).
Je réserve ?');
INSERT INTO "lines" VALUES(46,10,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(47,10,'2027-01-11 09:00:00.000000','assistant','Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.');
CREATE TABLE marks (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	conversation INTEGER, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "marks" VALUES('tidied','2027-01-11',NULL);
INSERT INTO "marks" VALUES('reminded:+33639980002:202701131000','yes',1);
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
INSERT INTO "operations" VALUES(2,9,'{"draft":{"goal":"book","id":"XgM7uSBW","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-16","last":"2027-01-16","weekdays":[]},"hours":{"start":1020,"end":1050,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-16T16:55:00","2027-01-16T17:00:00","2027-01-16T17:25:00"]],"seen":["2027-01-16T17:00:00"],"slot":["Salle 1","2027-01-16T16:55:00","2027-01-16T17:00:00","2027-01-16T17:25:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"phone":"+33639980019","verified":true,"agreed_at":"2027-01-11T09:00:00"}','MSSHCR','approval','',0,'[]','noted','',1.79836711193117547036e+09,'2027-01-14 09:00:00.000000');
INSERT INTO "operations" VALUES(3,10,'{"draft":{"goal":"book","id":"1YtLrYu7","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"several":false,"others":[],"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-14","last":"2027-01-14","weekdays":[]},"hours":{"start":1020,"end":1050,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"]],"seen":["2027-01-14T17:00:00"],"slot":["Salle 1","2027-01-14T16:55:00","2027-01-14T17:00:00","2027-01-14T17:25:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"phone":"+33639980018","verified":true,"agreed_at":"2027-01-11T09:00:00"}','TWMPHN','writing','b5650e927ba44ef8bcf80f5b480a5a48',1,'[{"place":["2027-01-14",34,2],"room":"Salle 1","start":"2027-01-14T16:45:00","before":"","after":"Paul Durand\nLED\n06 39 98 00 18\narrivée 16:55 #TWMPHN","unmerge":null,"overlaps":false},{"place":["2027-01-14",35,2],"room":"Salle 1","start":"2027-01-14T17:00:00","before":"","after":"↓ #TWMPHN","unmerge":null,"overlaps":false},{"place":["2027-01-14",36,2],"room":"Salle 1","start":"2027-01-14T17:15:00","before":"","after":"↓ #TWMPHN","unmerge":null,"overlaps":false}]','noted','',1.79836711212517833709e+09,'2027-01-11 09:30:00.000000');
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
INSERT INTO "outbox" VALUES(1,1,'terminal',NULL,'reply','menu',0,'{"address":"+33639980002","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nQue puis-je faire pour vous ? Je peux prendre, déplacer ou annuler un rendez-vous.","buttons":[{"id":"HvDLA2ZU.0","label":"Prendre rendez-vous"},{"id":"HvDLA2ZU.1","label":"Mes rendez-vous"},{"id":"HvDLA2ZU.2","label":"Parler à l''accueil"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711035445928575e+09,0.0,1.79836711036843824385e+09,'2027-01-11 09:00:00.000000','terminal:21fea9305170',NULL);
INSERT INTO "outbox" VALUES(2,1,'terminal',NULL,'reminder','reminder',0,'{"address":"+33639980002","text":"Cabinet Test, petit rappel : nous vous attendons mercredi 13 janvier à 10h00.\nAdresse : 1 rue des Essais, Lyon.\nSerez-vous là ? (STOP pour ne plus recevoir de rappels)","buttons":[{"id":"6EOB_8_F.0","label":"Je serai là"},{"id":"6EOB_8_F.1","label":"Déplacer le RDV"},{"id":"6EOB_8_F.2","label":"Annuler le RDV"}],"listed":false,"ask_phone":false,"media":null,"template":{"purpose":"reminder","values":{"clinic":"Cabinet Test","day":"mercredi 13 janvier","time":"10h00"}},"language":"fr","valid_for":3600,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711096643733984e+09,0.0,1.79836711097868132591e+09,'2027-01-11 09:00:00.000000','terminal:15e76ac4d266','reminded:+33639980002:202701131000');
INSERT INTO "outbox" VALUES(3,2,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980011","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nPeeling : voici ce que je peux vous proposer.\n1. jeudi 14 janvier à 11h00\nCela vous convient-il ?","buttons":[{"id":"XN4spTJO.0","label":"jeu. 14 janv. 11h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711103363323209e+09,0.0,1.79836711104555058474e+09,'2027-01-11 09:00:00.000000','terminal:c3f477167d9c',NULL);
INSERT INTO "outbox" VALUES(4,2,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980011","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711108737707133e+09,0.0,1.79836711110985326771e+09,'2027-01-11 09:00:00.000000','terminal:68e4df3043e5',NULL);
INSERT INTO "outbox" VALUES(5,2,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980011","text":"Je récapitule : Peeling pour Paul Durand, jeudi 14 janvier à 11h00 (arrivée à 10h45).\nJe réserve ?","buttons":[{"id":"0o1mKZat.0","label":"Oui"},{"id":"0o1mKZat.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711115401935582e+09,0.0,1.79836711116579270365e+09,'2027-01-11 09:00:00.000000','terminal:544c8b672393',NULL);
INSERT INTO "outbox" VALUES(6,3,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980012","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nJe m''occupe de l''autre soin juste après celui-ci.\n\nPeeling : voici ce que je peux vous proposer.\n1. vendredi 15 janvier à 11h00\nCela vous convient-il ?","buttons":[{"id":"l5EVHJxG.0","label":"ven. 15 janv. 11h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711122979283337e+09,0.0,1.79836711123770475384e+09,'2027-01-11 09:00:00.000000','terminal:ee552ebbb171',NULL);
INSERT INTO "outbox" VALUES(7,3,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980012","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711127130627636e+09,0.0,1.79836711128225517275e+09,'2027-01-11 09:00:00.000000','terminal:2120fab59f16',NULL);
INSERT INTO "outbox" VALUES(8,3,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980012","text":"Je récapitule : Peeling pour Paul Durand, vendredi 15 janvier à 11h00 (arrivée à 10h45).\nJe réserve ?","buttons":[{"id":"pf1-ywSv.0","label":"Oui"},{"id":"pf1-ywSv.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711130804920199e+09,0.0,1798367111.31905,'2027-01-11 09:00:00.000000','terminal:e4edc126f32d',NULL);
INSERT INTO "outbox" VALUES(9,4,'terminal',NULL,'reply','ask.whose',0,'{"address":"+33639980013","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nPour qui est ce rendez-vous ?\n1. Anne Girard\n2. Lucie Girard\nChoisissez, ou écrivez le prénom et le nom.","buttons":[{"id":"9ntDGyri.0","label":"Anne Girard"},{"id":"9ntDGyri.1","label":"Lucie Girard"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711135959553724e+09,0.0,1.79836711137061667446e+09,'2027-01-11 09:00:00.000000','terminal:4dbc3623e118',NULL);
INSERT INTO "outbox" VALUES(10,5,'terminal',NULL,'reply','read_back.cancel',0,'{"address":"+33639980014","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nJe récapitule : LED pour Omar Sy, mercredi 20 janvier à 10h00.\nJ''annule ce rendez-vous ?","buttons":[{"id":"4rmuMWll.0","label":"Oui"},{"id":"4rmuMWll.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711141108703611e+09,0.0,1.79836711141796422004e+09,'2027-01-11 09:00:00.000000','terminal:fade66e32640',NULL);
INSERT INTO "outbox" VALUES(11,6,'desk',NULL,'card','card',1,NULL,'sent',1,1.79836711147741365435e+09,0.0,1.79836711148589348794e+09,'2027-01-11 09:00:00.000000','desk:8b7737179c17',NULL);
INSERT INTO "outbox" VALUES(12,6,'terminal',NULL,'reply','handoff.soon',0,'{"address":"+33639980015","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLe soin « Cryolipolyse » s''organise avec l''accueil. Je lui transmets votre demande.\n\nUne personne vous répond ici dès que possible.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711147790622713e+09,0.0,1.79836711148621368407e+09,'2027-01-11 09:00:00.000000','terminal:acc01580e0a2',NULL);
INSERT INTO "outbox" VALUES(13,7,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980016","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLED : voici ce que je peux vous proposer.\n1. vendredi 15 janvier à 17h00\nCela vous convient-il ?","buttons":[{"id":"fDRVujBz.0","label":"ven. 15 janv. 17h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711153795266154e+09,0.0,1.7983671115451281071e+09,'2027-01-11 09:00:00.000000','terminal:be0cc1e9b9e6',NULL);
INSERT INTO "outbox" VALUES(14,7,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980016","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711157096123692e+09,0.0,1.79836711158162760736e+09,'2027-01-11 09:00:00.000000','terminal:45ef87c32b9c',NULL);
INSERT INTO "outbox" VALUES(15,7,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980016","text":"Je récapitule : LED pour Paul Durand, vendredi 15 janvier à 17h00 (arrivée à 16h55).\nJe réserve ?","buttons":[{"id":"bEgdjm3y.0","label":"Oui"},{"id":"bEgdjm3y.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711160661911969e+09,0.0,1.79836711162114405628e+09,'2027-01-11 09:00:00.000000','terminal:feec44874bbd',NULL);
INSERT INTO "outbox" VALUES(16,7,'desk',NULL,'notice','',2,NULL,'sent',1,1.79836711171153378488e+09,0.0,1.79836711171807456018e+09,'2027-01-11 09:00:00.000000','desk:6705cea0d46b',NULL);
INSERT INTO "outbox" VALUES(17,7,'terminal',NULL,'reply','booked',0,'{"address":"+33639980016","text":"C''est réservé ✅\nLED, vendredi 15 janvier à 17h00.\nMerci d''arriver à 16h55, 5 minutes avant, pour la préparation.\nAdresse : 1 rue des Essais, Lyon.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711171175312991e+09,0.0,1.79836711171789932249e+09,'2027-01-11 09:00:00.000000','terminal:ba23afabc7b3',NULL);
INSERT INTO "outbox" VALUES(18,8,'terminal',NULL,'reply','details_noted',0,'{"address":"typist","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nC''est noté, merci. Que puis-je faire pour vous ?","buttons":[{"id":"CHAATmb2.0","label":"Prendre rendez-vous"},{"id":"CHAATmb2.1","label":"Mes rendez-vous"},{"id":"CHAATmb2.2","label":"Parler à l''accueil"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711177042412757e+09,0.0,1.79836711178170204159e+09,'2027-01-11 09:00:00.000000','terminal:ff1d185ab595',NULL);
INSERT INTO "outbox" VALUES(19,9,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980019","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLED : voici ce que je peux vous proposer.\n1. samedi 16 janvier à 17h00\nCela vous convient-il ?","buttons":[{"id":"XgM7uSBW.0","label":"sam. 16 janv. 17h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711180679535869e+09,0.0,1.79836711181766724584e+09,'2027-01-11 09:00:00.000000','terminal:f129bd0f7a85',NULL);
INSERT INTO "outbox" VALUES(20,9,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980019","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711184299755097e+09,0.0,1.79836711185694646838e+09,'2027-01-11 09:00:00.000000','terminal:bb85817cb3fc',NULL);
INSERT INTO "outbox" VALUES(21,9,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980019","text":"Je récapitule : LED pour Paul Durand, samedi 16 janvier à 17h00 (arrivée à 16h55).\nJe réserve ?","buttons":[{"id":"y1wsP26o.0","label":"Oui"},{"id":"y1wsP26o.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711188805150989e+09,0.0,1.79836711189905929563e+09,'2027-01-11 09:00:00.000000','terminal:7a900a1ddab6',NULL);
INSERT INTO "outbox" VALUES(22,9,'desk',NULL,'notice','',1,NULL,'sent',1,1.79836711193223810199e+09,0.0,1.7983671119517080784e+09,'2027-01-11 09:00:00.000000','desk:b66d0846589c',NULL);
INSERT INTO "outbox" VALUES(23,9,'terminal',NULL,'reply','delayed.approval',0,'{"address":"+33639980019","text":"Votre demande est notée. L''accueil doit la valider : je vous écris dès que c''est fait.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.7983671119495048523e+09,0.0,1.79836711195187091832e+09,'2027-01-11 09:00:00.000000','terminal:b22d23569d63',NULL);
INSERT INTO "outbox" VALUES(24,10,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980018","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLED : voici ce que je peux vous proposer.\n1. jeudi 14 janvier à 17h00\nCela vous convient-il ?","buttons":[{"id":"1YtLrYu7.0","label":"jeu. 14 janv. 17h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711198745489125e+09,0.0,1.79836711199788022033e+09,'2027-01-11 09:00:00.000000','terminal:cce147a5321f',NULL);
INSERT INTO "outbox" VALUES(25,10,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980018","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711203116655349e+09,0.0,1.79836711204642605782e+09,'2027-01-11 09:00:00.000000','terminal:f4d009d1b0ae',NULL);
INSERT INTO "outbox" VALUES(26,10,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980018","text":"Je récapitule : LED pour Paul Durand, jeudi 14 janvier à 17h00 (arrivée à 16h55).\nJe réserve ?","buttons":[{"id":"CTbhPAJp.0","label":"Oui"},{"id":"CTbhPAJp.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79836711207120537761e+09,0.0,1.79836711208527565003e+09,'2027-01-11 09:00:00.000000','terminal:a39d40a7b326',NULL);
INSERT INTO "outbox" VALUES(27,10,'terminal',NULL,'reply','delayed.sheet',0,'{"address":"+33639980018","text":"Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.7983671121541154385e+09,0.0,1.79836711216188263888e+09,'2027-01-11 09:00:00.000000','terminal:a45200943c53',NULL);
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
INSERT INTO "sqlite_sequence" VALUES('inbox',23);
INSERT INTO "sqlite_sequence" VALUES('conversations',10);
INSERT INTO "sqlite_sequence" VALUES('audit',42);
INSERT INTO "sqlite_sequence" VALUES('outbox',27);
INSERT INTO "sqlite_sequence" VALUES('handoffs',1);
INSERT INTO "sqlite_sequence" VALUES('operations',3);
COMMIT;
