BEGIN TRANSACTION;
CREATE TABLE addresses (
	channel TEXT NOT NULL, 
	address TEXT NOT NULL, 
	conversation INTEGER NOT NULL, 
	PRIMARY KEY (channel, address), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "addresses" VALUES('terminal','+33639980001',1);
INSERT INTO "addresses" VALUES('terminal','+33639980002',2);
INSERT INTO "addresses" VALUES('terminal','+33639980003',3);
INSERT INTO "addresses" VALUES('terminal','+33639980004',4);
INSERT INTO "addresses" VALUES('terminal','+33639980005',5);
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
INSERT INTO "audit" VALUES(1,'2027-01-11 09:00:00.000000','message','read','cXLtojOm',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"un peeling jeudi à 15h","intent":{"acts":["book"],"treatments":["peeling"],"wish":{"options":[{"day":{"weekday":3},"at":"15:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(2,'2027-01-11 09:00:00.000000','offered','fits_wish','cXLtojOm',NULL,'{"treatment":"peeling","slots":[{"room":"Salle 1","arrival":"2027-01-14T14:45","start":"2027-01-14T15:00","end":"2027-01-14T15:30"}],"treatments":["peeling"]}',1,NULL,NULL);
INSERT INTO "audit" VALUES(3,'2027-01-11 09:00:00.000000','message','button','cXLtojOm',NULL,'{"reader":"none","fallback":null}',1,NULL,'{"text":"jeu. 14 janv. 15h00","intent":{}}');
INSERT INTO "audit" VALUES(4,'2027-01-11 09:00:00.000000','message','read','cXLtojOm',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(5,'2027-01-11 09:00:00.000000','read_back','ask_before_book','cXLtojOm',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-14T14:45","start":"2027-01-14T15:00","end":"2027-01-14T15:30"}}',1,NULL,NULL);
INSERT INTO "audit" VALUES(6,'2027-01-11 09:00:00.000000','message','read','cXLtojOm',NULL,'{"reader":"builtin","fallback":null}',1,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(7,'2027-01-11 09:00:00.000000','agreed','typed_yes','cXLtojOm',NULL,'{}',1,NULL,NULL);
INSERT INTO "audit" VALUES(8,'2027-01-11 09:00:00.000000','booked','rechecked_on_fresh_read','cXLtojOm','JVRNGM','{"treatment":"peeling","room":"Salle 1","arrival":"2027-01-14T14:45","start":"2027-01-14T15:00","end":"2027-01-14T15:30","approved_by":null,"treatments":["peeling"]}',1,'{"name":"Paul Durand","phone":"+33639980001","cells":[{"cell":"2027-01-14!B26","before":"","after":"Paul Durand\nPeeling\n06 39 98 00 01\narrivée 14:45 #JVRNGM"},{"cell":"2027-01-14!B27","before":"","after":"↓ #JVRNGM"},{"cell":"2027-01-14!B28","before":"","after":"↓ #JVRNGM"}]}',NULL);
INSERT INTO "audit" VALUES(9,'2027-01-11 09:00:00.000000','message','read','JhgX4blX',NULL,'{"reader":"builtin","fallback":null}',2,NULL,'{"text":"je voudrais décaler mon rdv de mardi à vendredi après 15h","intent":{"acts":["move"],"wish":{"options":[{"day":{"weekday":4},"earliest":"15:00:00"}]},"appointment":{"options":[{"day":{"weekday":1}}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(10,'2027-01-11 09:00:00.000000','offered','fits_wish','JhgX4blX',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-15T15:10","start":"2027-01-15T15:15","end":"2027-01-15T15:40"},{"room":"Salle 2","arrival":"2027-01-15T16:25","start":"2027-01-15T16:30","end":"2027-01-15T16:55"},{"room":"Salle 1","arrival":"2027-01-22T18:25","start":"2027-01-22T18:30","end":"2027-01-22T18:55"}],"treatments":["led"]}',2,NULL,NULL);
INSERT INTO "audit" VALUES(11,'2027-01-11 09:00:00.000000','message','button','JhgX4blX',NULL,'{"reader":"none","fallback":null}',2,NULL,'{"text":"ven. 15 janv. 15h15","intent":{}}');
INSERT INTO "audit" VALUES(12,'2027-01-11 09:00:00.000000','read_back','ask_before_move','JhgX4blX',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-15T15:10","start":"2027-01-15T15:15","end":"2027-01-15T15:40"}}',2,NULL,NULL);
INSERT INTO "audit" VALUES(13,'2027-01-11 09:00:00.000000','message','read','-5M5v8mB',NULL,'{"reader":"builtin","fallback":null}',3,NULL,'{"text":"une cryolipolyse la semaine prochaine sauf mercredi","intent":{"acts":["book"],"treatments":["cryo"],"wish":{"options":[{"day":{"weeks":1,"span":"week"}}],"excluded":[{"day":{"weekday":2}}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(14,'2027-01-11 09:00:00.000000','handoff','not_bookable','-5M5v8mB',NULL,'{"id":1,"reason":"not_bookable"}',3,NULL,NULL);
INSERT INTO "audit" VALUES(15,'2027-01-11 09:00:00.000000','message','read','LNZF63Gl',NULL,'{"reader":"builtin","fallback":null}',4,NULL,'{"text":"un peeling samedi matin","intent":{"acts":["book"],"treatments":["peeling"],"wish":{"options":[{"day":{"weekday":5},"part":"morning"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(16,'2027-01-11 09:00:00.000000','offered','fits_wish','LNZF63Gl',NULL,'{"treatment":"peeling","slots":[{"room":"Salle 1","arrival":"2027-01-16T09:00","start":"2027-01-16T09:15","end":"2027-01-16T09:45"},{"room":"Salle 2","arrival":"2027-01-16T10:00","start":"2027-01-16T10:15","end":"2027-01-16T10:45"},{"room":"Salle 1","arrival":"2027-01-16T11:00","start":"2027-01-16T11:15","end":"2027-01-16T11:45"}],"treatments":["peeling"]}',4,NULL,NULL);
INSERT INTO "audit" VALUES(17,'2027-01-11 09:00:00.000000','message','read','Vktq3SrK',NULL,'{"reader":"builtin","fallback":null}',5,NULL,'{"text":"une LED mercredi à 11h","intent":{"acts":["book"],"treatments":["led"],"wish":{"options":[{"day":{"weekday":2},"at":"11:00:00"}]},"language":"fr"}}');
INSERT INTO "audit" VALUES(18,'2027-01-11 09:00:00.000000','offered','fits_wish','Vktq3SrK',NULL,'{"treatment":"led","slots":[{"room":"Salle 1","arrival":"2027-01-13T10:55","start":"2027-01-13T11:00","end":"2027-01-13T11:25"}],"treatments":["led"]}',5,NULL,NULL);
INSERT INTO "audit" VALUES(19,'2027-01-11 09:00:00.000000','message','button','Vktq3SrK',NULL,'{"reader":"none","fallback":null}',5,NULL,'{"text":"mer. 13 janv. 11h00","intent":{}}');
INSERT INTO "audit" VALUES(20,'2027-01-11 09:00:00.000000','message','read','Vktq3SrK',NULL,'{"reader":"builtin","fallback":null}',5,NULL,'{"text":"Paul Durand","intent":{"name":"Paul Durand"}}');
INSERT INTO "audit" VALUES(21,'2027-01-11 09:00:00.000000','read_back','ask_before_book','Vktq3SrK',NULL,'{"slot":{"room":"Salle 1","arrival":"2027-01-13T10:55","start":"2027-01-13T11:00","end":"2027-01-13T11:25"}}',5,NULL,NULL);
INSERT INTO "audit" VALUES(22,'2027-01-11 09:00:00.000000','message','read','Vktq3SrK',NULL,'{"reader":"builtin","fallback":null}',5,NULL,'{"text":"oui","intent":{"acts":["confirm"],"language":"fr"}}');
INSERT INTO "audit" VALUES(23,'2027-01-11 09:00:00.000000','agreed','typed_yes','Vktq3SrK',NULL,'{}',5,NULL,NULL);
INSERT INTO "audit" VALUES(24,'2027-01-11 09:00:00.000000','delayed','sheet','',NULL,'{}',5,NULL,NULL);
INSERT INTO "audit" VALUES(25,'2027-01-11 09:00:00.000000','outage','tell_once','',NULL,'{"service":"sheet"}',NULL,NULL,NULL);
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
INSERT INTO "bookings" VALUES('JVRNGM',1,'+33639980001',1,'Paul Durand','["peeling"]','["Salle 1","2027-01-14T14:45:00","2027-01-14T15:00:00","2027-01-14T15:30:00"]','2027-01-14 14:45:00.000000','2027-01-11','booked');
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
INSERT INTO "conversations" VALUES(1,'terminal','+33639980001','+33639980001','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":"JVRNGM","misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-14 15:00:00'') Paul Durand","slot":null,"appointment":null,"id":"V8GQV2-Q.0"},{"pick":"no","value":"book (''peeling'',) None (''Salle 1'', ''2027-01-14 15:00:00'') Paul Durand","slot":null,"appointment":null,"id":"V8GQV2-Q.1"},{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 1","2027-01-14T14:45:00","2027-01-14T15:00:00","2027-01-14T15:30:00"],"appointment":null,"id":"cXLtojOm.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(2,'terminal','+33639980002','+33639980002','{"language":"fr","introduced":true,"awaiting":"confirmation","draft":{"goal":"move","id":"JhgX4blX","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Nadia Benali","for_another":false,"proof_asked":false,"which":{"options":[{"day":{"weekday":1,"day":null,"month":null,"year":null,"days":null,"weeks":null,"months":null,"from_anchor":false,"span":null,"section":null,"nth":null,"which":null,"then":0,"about":false},"since":null,"until":null,"after":null,"before":null,"part":null,"at":null,"around":null,"earliest":null,"latest":null,"later_by":null}],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":{"room":"Salle 1","start":"2027-01-19T10:00:00","end":"2027-01-19T10:30:00","name":"Nadia Benali","treatments":["led"],"arrival":null,"reference":null},"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-15","last":"2027-01-15","weekdays":[]},"hours":{"start":900,"end":1440,"fit":"bounds"}},{"days":{"first":"2027-01-22","last":"2027-01-22","weekdays":[]},"hours":{"start":900,"end":1440,"fit":"bounds"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-15T15:10:00","2027-01-15T15:15:00","2027-01-15T15:40:00"],["Salle 2","2027-01-15T16:25:00","2027-01-15T16:30:00","2027-01-15T16:55:00"],["Salle 1","2027-01-22T18:25:00","2027-01-22T18:30:00","2027-01-22T18:55:00"]],"seen":["2027-01-15T15:15:00","2027-01-15T16:30:00","2027-01-22T18:30:00"],"slot":["Salle 1","2027-01-15T15:10:00","2027-01-15T15:15:00","2027-01-15T15:40:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"yes","value":"move (''led'',) 2027-01-19 10:00:00 (''Salle 1'', ''2027-01-15 15:15:00'') Nadia Benali","slot":null,"appointment":null,"id":"36Lds3J1.0"},{"pick":"no","value":"move (''led'',) 2027-01-19 10:00:00 (''Salle 1'', ''2027-01-15 15:15:00'') Nadia Benali","slot":null,"appointment":null,"id":"36Lds3J1.1"}],"earlier_choices":[{"pick":"slot","value":"move (''led'',) 2027-01-19 10:00:00","slot":["Salle 1","2027-01-15T15:10:00","2027-01-15T15:15:00","2027-01-15T15:40:00"],"appointment":null,"id":"JhgX4blX.0"},{"pick":"slot","value":"move (''led'',) 2027-01-19 10:00:00","slot":["Salle 2","2027-01-15T16:25:00","2027-01-15T16:30:00","2027-01-15T16:55:00"],"appointment":null,"id":"JhgX4blX.1"},{"pick":"slot","value":"move (''led'',) 2027-01-19 10:00:00","slot":["Salle 1","2027-01-22T18:25:00","2027-01-22T18:30:00","2027-01-22T18:55:00"],"appointment":null,"id":"JhgX4blX.2"}],"heard_at":"2027-01-11T09:00:00"}','[{"id":"36Lds3J1.0","label":"Oui"},{"id":"36Lds3J1.1","label":"Non"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(3,'terminal','+33639980003','+33639980003','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(4,'terminal','+33639980004','+33639980004','{"language":"fr","introduced":true,"awaiting":"choice","draft":{"goal":"book","id":"LNZF63Gl","treatments":["peeling"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-16","last":"2027-01-16","weekdays":[]},"hours":{"start":360,"end":720,"fit":"part"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-16T09:00:00","2027-01-16T09:15:00","2027-01-16T09:45:00"],["Salle 2","2027-01-16T10:00:00","2027-01-16T10:15:00","2027-01-16T10:45:00"],["Salle 1","2027-01-16T11:00:00","2027-01-16T11:15:00","2027-01-16T11:45:00"]],"seen":["2027-01-16T09:15:00","2027-01-16T10:15:00","2027-01-16T11:15:00"],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"queued":null,"name":"","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 1","2027-01-16T09:00:00","2027-01-16T09:15:00","2027-01-16T09:45:00"],"appointment":null,"id":"LNZF63Gl.0"},{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 2","2027-01-16T10:00:00","2027-01-16T10:15:00","2027-01-16T10:45:00"],"appointment":null,"id":"LNZF63Gl.1"},{"pick":"slot","value":"book (''peeling'',) None","slot":["Salle 1","2027-01-16T11:00:00","2027-01-16T11:15:00","2027-01-16T11:45:00"],"appointment":null,"id":"LNZF63Gl.2"}],"earlier_choices":[],"heard_at":"2027-01-11T09:00:00"}','[{"id":"LNZF63Gl.0","label":"sam. 16 janv. 9h15"},{"id":"LNZF63Gl.1","label":"sam. 16 janv. 10h15"},{"id":"LNZF63Gl.2","label":"sam. 16 janv. 11h15"}]',0,1,'2027-01-11 09:00:00.000000');
INSERT INTO "conversations" VALUES(5,'terminal','+33639980005','+33639980005','{"language":"fr","introduced":true,"awaiting":null,"draft":null,"queued":null,"name":"Paul Durand","typed_phone":null,"mentioned":[],"asking":[],"just_booked":null,"misses":0,"choices":[],"earlier_choices":[{"pick":"yes","value":"book (''led'',) None (''Salle 1'', ''2027-01-13 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"hXwSTE-K.0"},{"pick":"no","value":"book (''led'',) None (''Salle 1'', ''2027-01-13 11:00:00'') Paul Durand","slot":null,"appointment":null,"id":"hXwSTE-K.1"},{"pick":"slot","value":"book (''led'',) None","slot":["Salle 1","2027-01-13T10:55:00","2027-01-13T11:00:00","2027-01-13T11:25:00"],"appointment":null,"id":"Vktq3SrK.0"}],"heard_at":"2027-01-11T09:00:00"}','[]',0,1,'2027-01-11 09:00:00.000000');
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
INSERT INTO "handoffs" VALUES(1,3,'not_bookable','{"goal":"book","id":"-5M5v8mB","treatments":["cryo"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-18","last":"2027-01-24","weekdays":[]},"hours":{"start":0,"end":1440,"fit":"bounds"}}],"excluded":[{"days":{"first":null,"last":null,"weekdays":[2]},"hours":{"start":0,"end":1440,"fit":"bounds"}}],"soonest":false},"doubt":null,"shift":null,"offered":[],"seen":[],"slot":null,"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false}','[["Salle 1","2027-01-18T09:00:00","2027-01-18T09:15:00","2027-01-18T10:30:00"],["Salle 1","2027-01-21T12:00:00","2027-01-21T12:15:00","2027-01-21T13:30:00"],["Salle 1","2027-01-23T17:30:00","2027-01-23T17:45:00","2027-01-23T19:00:00"]]','2027-01-11 09:00:00.000000','2027-01-11 09:00:00.000000','2027-01-11 09:00:00.000000','2027-01-11 09:30:00.000000',NULL,0,NULL);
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
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 15:00:00.000000','2027-01-15 15:15:00.000000','["led"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 15:15:00.000000','2027-01-15 15:30:00.000000','["led"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-15 15:30:00.000000','2027-01-15 15:45:00.000000','["led"]',2,'2027-01-11 09:10:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-13 10:45:00.000000','2027-01-13 11:00:00.000000','["led"]',5,'2027-01-13 10:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-13 11:00:00.000000','2027-01-13 11:15:00.000000','["led"]',5,'2027-01-13 10:55:00.000000');
INSERT INTO "holds" VALUES('Salle 1','2027-01-13 11:15:00.000000','2027-01-13 11:30:00.000000','["led"]',5,'2027-01-13 10:55:00.000000');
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
INSERT INTO "inbox" VALUES(1,'6c3940bd3da84f97bd9bf1de14f60998',NULL,NULL,1,1.79823122572204661365e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(2,'eead9dfa2e4248b2b4269b26ceb52c0e',NULL,NULL,1,1.79823122602305316927e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(3,'fd7c6566228c4e0bba751a4c7ca5bce3',NULL,NULL,1,1.79823122606878089903e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(4,'62b12fd46838462a9e12020316bffa9a',NULL,NULL,1,1.79823122611970877653e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(5,'ca78af3d018944c78655488301449dcb',NULL,NULL,1,1.79823122626105737689e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(6,'2507565479844cccade77889e74bb0c3',NULL,NULL,1,1.79823122631945180897e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(7,'2bc4b67071bf4b4abf2d214cb98ba706',NULL,NULL,1,1.79823122635927391049e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(8,'7b67dd024e7b4478bced005f32330093',NULL,NULL,1,1.79823122640912318225e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(9,'ec46d0effc9e4406a6f2c92bd7891d9d',NULL,NULL,1,1.79823122645282554624e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(10,'c2290cd48bea4bb19ed2708cb9324793',NULL,NULL,1,1.79823122649064159397e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(11,'64519201f99149ee940b4c648eb7ce6a',NULL,NULL,1,1.79823122653664898866e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(12,'126a8c5dbaca454fb0af6c43959af079',NULL,NULL,1,1.79823122657011103629e+09,'2027-01-11 09:00:00.000000');
INSERT INTO "inbox" VALUES(13,'last','terminal:+33639980006','{"key":"last","channel":"terminal","address":"+33639980006","text":"votre adresse ?","choice":null,"command":null,"phone":"+33639980006","aliases":[],"media":[],"language":null,"edited":false,"age":0.0,"type":"patient"}',0,0.0,'2027-01-11 09:00:00.000000');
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
INSERT INTO "lines" VALUES(1,1,'2027-01-11 09:00:00.000000','patient','un peeling jeudi à 15h');
INSERT INTO "lines" VALUES(2,1,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Peeling : voici ce que je peux vous proposer.
1. jeudi 14 janvier à 15h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(3,1,'2027-01-11 09:00:00.000000','patient','jeu. 14 janv. 15h00');
INSERT INTO "lines" VALUES(4,1,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(5,1,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(6,1,'2027-01-11 09:00:00.000000','assistant','Je récapitule : Peeling pour Paul Durand, jeudi 14 janvier à 15h00 (arrivée à 14h45).
Je réserve ?');
INSERT INTO "lines" VALUES(7,1,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(8,1,'2027-01-11 09:00:00.000000','assistant','C''est réservé ✅
Peeling, jeudi 14 janvier à 15h00.
Merci d''arriver à 14h45, 15 minutes avant, pour la préparation.
Adresse : 1 rue des Essais, Lyon.

À savoir (Peeling) : Pas de soleil la veille.');
INSERT INTO "lines" VALUES(9,2,'2027-01-11 09:00:00.000000','patient','je voudrais décaler mon rdv de mardi à vendredi après 15h');
INSERT INTO "lines" VALUES(10,2,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Votre rendez-vous est actuellement le mardi 19 janvier à 10h00.

LED : voici ce que je peux vous proposer.
1. vendredi 15 janvier à 15h15
2. vendredi 15 janvier à 16h30
3. vendredi 22 janvier à 18h30
Quel horaire vous convient ?');
INSERT INTO "lines" VALUES(11,2,'2027-01-11 09:00:00.000000','patient','ven. 15 janv. 15h15');
INSERT INTO "lines" VALUES(12,2,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Nadia Benali, du mardi 19 janvier à 10h00 au vendredi 15 janvier à 15h15 (arrivée à 15h10).
Je déplace ce rendez-vous ?');
INSERT INTO "lines" VALUES(13,3,'2027-01-11 09:00:00.000000','patient','une cryolipolyse la semaine prochaine sauf mercredi');
INSERT INTO "lines" VALUES(14,3,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Le soin « Cryolipolyse » s''organise avec l''accueil. Je lui transmets votre demande.

Une personne vous répond ici dès que possible.');
INSERT INTO "lines" VALUES(15,4,'2027-01-11 09:00:00.000000','patient','un peeling samedi matin');
INSERT INTO "lines" VALUES(16,4,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

Peeling : voici ce que je peux vous proposer.
1. samedi 16 janvier à 9h15
2. samedi 16 janvier à 10h15
3. samedi 16 janvier à 11h15
Quel horaire vous convient ?');
INSERT INTO "lines" VALUES(17,5,'2027-01-11 09:00:00.000000','patient','une LED mercredi à 11h');
INSERT INTO "lines" VALUES(18,5,'2027-01-11 09:00:00.000000','assistant','Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.

LED : voici ce que je peux vous proposer.
1. mercredi 13 janvier à 11h00
Cela vous convient-il ?');
INSERT INTO "lines" VALUES(19,5,'2027-01-11 09:00:00.000000','patient','mer. 13 janv. 11h00');
INSERT INTO "lines" VALUES(20,5,'2027-01-11 09:00:00.000000','assistant','À quel nom dois-je noter le rendez-vous (prénom et nom) ?');
INSERT INTO "lines" VALUES(21,5,'2027-01-11 09:00:00.000000','patient','Paul Durand');
INSERT INTO "lines" VALUES(22,5,'2027-01-11 09:00:00.000000','assistant','Je récapitule : LED pour Paul Durand, mercredi 13 janvier à 11h00 (arrivée à 10h55).
Je réserve ?');
INSERT INTO "lines" VALUES(23,5,'2027-01-11 09:00:00.000000','patient','oui');
INSERT INTO "lines" VALUES(24,5,'2027-01-11 09:00:00.000000','assistant','Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.');
CREATE TABLE marks (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	conversation INTEGER, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(conversation) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "marks" VALUES('tidied','2027-01-11',NULL);
INSERT INTO "marks" VALUES('outage:sheet','yes',NULL);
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
INSERT INTO "operations" VALUES(2,5,'{"draft":{"goal":"book","id":"Vktq3SrK","treatments":["led"],"candidates":[],"same_as_last":false,"instead_of":[],"name":"Paul Durand","for_another":false,"proof_asked":false,"which":{"options":[],"excluded":[],"soonest":false,"postpones":false},"which_treatments":[],"appointment":null,"wish":{"options":[],"excluded":[],"soonest":false,"postpones":false},"wanted":{"options":[{"days":{"first":"2027-01-13","last":"2027-01-13","weekdays":[]},"hours":{"start":660,"end":690,"fit":"at"}}],"excluded":[],"soonest":false},"doubt":null,"shift":null,"offered":[["Salle 1","2027-01-13T10:55:00","2027-01-13T11:00:00","2027-01-13T11:25:00"]],"seen":["2027-01-13T11:00:00"],"slot":["Salle 1","2027-01-13T10:55:00","2027-01-13T11:00:00","2027-01-13T11:25:00"],"optional":false,"lost":0,"reception_offered":null,"rebooking":false,"late_change":false},"phone":"+33639980005","verified":true,"agreed_at":"2027-01-11T09:00:00"}','TBRPCG','waiting','563b6d7aaaaf4ed0a93d641c453e03e8',0,'[{"place":["2027-01-13",10,2],"room":"Salle 1","start":"2027-01-13T10:45:00","before":"","after":"Paul Durand\nLED\n06 39 98 00 05\narrivée 10:55 #TBRPCG","unmerge":null},{"place":["2027-01-13",11,2],"room":"Salle 1","start":"2027-01-13T11:00:00","before":"","after":"↓ #TBRPCG","unmerge":null},{"place":["2027-01-13",12,2],"room":"Salle 1","start":"2027-01-13T11:15:00","before":"","after":"↓ #TBRPCG","unmerge":null}]','noted','',1.79823122658493447303e+09,'2027-01-11 09:30:00.000000');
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
INSERT INTO "outbox" VALUES(1,1,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980001","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nPeeling : voici ce que je peux vous proposer.\n1. jeudi 14 janvier à 15h00\nCela vous convient-il ?","buttons":[{"id":"cXLtojOm.0","label":"jeu. 14 janv. 15h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122597656631467e+09,0.0,1.79823122599390411383e+09,'2027-01-11 09:00:00.000000','terminal:34b4bfee4e0c',NULL);
INSERT INTO "outbox" VALUES(2,1,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980001","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.7982312260384998321e+09,0.0,1.79823122605319142344e+09,'2027-01-11 09:00:00.000000','terminal:c2cda575319e',NULL);
INSERT INTO "outbox" VALUES(3,1,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980001","text":"Je récapitule : Peeling pour Paul Durand, jeudi 14 janvier à 15h00 (arrivée à 14h45).\nJe réserve ?","buttons":[{"id":"V8GQV2-Q.0","label":"Oui"},{"id":"V8GQV2-Q.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122608146047591e+09,0.0,1.79823122608972215657e+09,'2027-01-11 09:00:00.000000','terminal:6ce19d78d0fa',NULL);
INSERT INTO "outbox" VALUES(4,1,'desk',NULL,'notice','',2,NULL,'sent',1,1.79823122619366478915e+09,0.0,1.79823122619996500015e+09,'2027-01-11 09:00:00.000000','desk:29e84c39fbb2',NULL);
INSERT INTO "outbox" VALUES(5,1,'terminal',NULL,'reply','answer.advice',0,'{"address":"+33639980001","text":"C''est réservé ✅\nPeeling, jeudi 14 janvier à 15h00.\nMerci d''arriver à 14h45, 15 minutes avant, pour la préparation.\nAdresse : 1 rue des Essais, Lyon.\n\nÀ savoir (Peeling) : Pas de soleil la veille.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122619409894945e+09,0.0,1.79823122620050907137e+09,'2027-01-11 09:00:00.000000','terminal:df3bb41a711c',NULL);
INSERT INTO "outbox" VALUES(6,2,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980002","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nVotre rendez-vous est actuellement le mardi 19 janvier à 10h00.\n\nLED : voici ce que je peux vous proposer.\n1. vendredi 15 janvier à 15h15\n2. vendredi 15 janvier à 16h30\n3. vendredi 22 janvier à 18h30\nQuel horaire vous convient ?","buttons":[{"id":"JhgX4blX.0","label":"ven. 15 janv. 15h15"},{"id":"JhgX4blX.1","label":"ven. 15 janv. 16h30"},{"id":"JhgX4blX.2","label":"ven. 22 janv. 18h30"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122628743076317e+09,0.0,1.79823122629208135602e+09,'2027-01-11 09:00:00.000000','terminal:7e0928f5a8d0',NULL);
INSERT INTO "outbox" VALUES(7,2,'terminal',NULL,'reply','read_back.move',0,'{"address":"+33639980002","text":"Je récapitule : LED pour Nadia Benali, du mardi 19 janvier à 10h00 au vendredi 15 janvier à 15h15 (arrivée à 15h10).\nJe déplace ce rendez-vous ?","buttons":[{"id":"36Lds3J1.0","label":"Oui"},{"id":"36Lds3J1.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122633788943288e+09,0.0,1.79823122634461808212e+09,'2027-01-11 09:00:00.000000','terminal:8a599ada7bb2',NULL);
INSERT INTO "outbox" VALUES(8,3,'desk',NULL,'card','card',1,NULL,'sent',1,1.79823122638357138633e+09,0.0,1.79823122639176368711e+09,'2027-01-11 09:00:00.000000','desk:542593ff199f',NULL);
INSERT INTO "outbox" VALUES(9,3,'terminal',NULL,'reply','handoff.soon',0,'{"address":"+33639980003","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLe soin « Cryolipolyse » s''organise avec l''accueil. Je lui transmets votre demande.\n\nUne personne vous répond ici dès que possible.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122638399362561e+09,0.0,1.79823122639210247991e+09,'2027-01-11 09:00:00.000000','terminal:366942577f8c',NULL);
INSERT INTO "outbox" VALUES(10,4,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980004","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nPeeling : voici ce que je peux vous proposer.\n1. samedi 16 janvier à 9h15\n2. samedi 16 janvier à 10h15\n3. samedi 16 janvier à 11h15\nQuel horaire vous convient ?","buttons":[{"id":"LNZF63Gl.0","label":"sam. 16 janv. 9h15"},{"id":"LNZF63Gl.1","label":"sam. 16 janv. 10h15"},{"id":"LNZF63Gl.2","label":"sam. 16 janv. 11h15"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122642956209184e+09,0.0,1.79823122643615746496e+09,'2027-01-11 09:00:00.000000','terminal:2ffb69d61273',NULL);
INSERT INTO "outbox" VALUES(11,5,'terminal',NULL,'reply','offer.fitting',0,'{"address":"+33639980005","text":"Cabinet Test, bonjour. Je suis un assistant automatique : écrivez « accueil » à tout moment pour joindre une personne.\n\nLED : voici ce que je peux vous proposer.\n1. mercredi 13 janvier à 11h00\nCela vous convient-il ?","buttons":[{"id":"Vktq3SrK.0","label":"mer. 13 janv. 11h00"}],"listed":true,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":14400,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122646979641917e+09,0.0,1.79823122647522830961e+09,'2027-01-11 09:00:00.000000','terminal:6b5747376233',NULL);
INSERT INTO "outbox" VALUES(12,5,'terminal',NULL,'reply','ask.name',0,'{"address":"+33639980005","text":"À quel nom dois-je noter le rendez-vous (prénom et nom) ?","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122651255106925e+09,0.0,1.79823122652125954624e+09,'2027-01-11 09:00:00.000000','terminal:182aa32a7a0d',NULL);
INSERT INTO "outbox" VALUES(13,5,'terminal',NULL,'reply','read_back.book',0,'{"address":"+33639980005","text":"Je récapitule : LED pour Paul Durand, mercredi 13 janvier à 11h00 (arrivée à 10h55).\nJe réserve ?","buttons":[{"id":"hXwSTE-K.0","label":"Oui"},{"id":"hXwSTE-K.1","label":"Non"}],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','sent',1,1.79823122654708194732e+09,0.0,1.79823122655650210382e+09,'2027-01-11 09:00:00.000000','terminal:8d947f3b8079',NULL);
INSERT INTO "outbox" VALUES(14,5,'terminal','terminal:5','reply','delayed.sheet',0,'{"address":"+33639980005","text":"Votre demande est notée, mais pas encore enregistrée dans le planning. Je vous écris dès que c''est fait.","buttons":[],"listed":false,"ask_phone":false,"media":null,"template":null,"language":"fr","valid_for":null,"reply_to":null,"mark":null,"id":0}','waiting',1,1.79823122661012768748e+09,0.0,1.7982312266203973293e+09,'2027-01-11 09:00:00.000000',NULL,NULL);
INSERT INTO "outbox" VALUES(15,NULL,'desk',NULL,'notice','',1,NULL,'sent',1,1.79823122661965894694e+09,0.0,1.79823122662791395182e+09,'2027-01-11 09:00:00.000000','desk:1d0977567c5f',NULL);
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
INSERT INTO "sqlite_sequence" VALUES('inbox',13);
INSERT INTO "sqlite_sequence" VALUES('conversations',5);
INSERT INTO "sqlite_sequence" VALUES('audit',25);
INSERT INTO "sqlite_sequence" VALUES('outbox',15);
INSERT INTO "sqlite_sequence" VALUES('operations',2);
INSERT INTO "sqlite_sequence" VALUES('handoffs',1);
COMMIT;
