PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE migrations (version INTEGER PRIMARY KEY);
INSERT INTO migrations VALUES(1);
CREATE TABLE leader (
    term BIGINT NOT NULL,
    node_id TEXT
);
INSERT INTO leader VALUES(2,NULL);
CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    details TEXT NOT NULL,
    seen_at BIGINT NOT NULL, 
    session INTEGER NOT NULL
);
CREATE TABLE documents (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
INSERT INTO documents VALUES('cluster','secrets','{"forwarding":"b2f9b45242e3995f52433124ddd4e537bcf7008d84c79b7020cda6d7a88cd004","calling":"929c9f1611f3c57e23893e7b6bcb2ef0b0eb8d959e74372f086d0a072416b6f1"}');
INSERT INTO documents VALUES('job-status','etl:extract','{"created_at":"2027-01-02T09:43:36.833Z","revision":-761781776053165091}');
INSERT INTO documents VALUES('job-status','etl:rates','{"created_at":"2027-01-02T09:43:36.833Z","revision":8838169069828503514}');
INSERT INTO documents VALUES('job-status','etl:load','{"created_at":"2027-01-02T09:43:36.833Z","revision":-6415720478900404986}');
INSERT INTO documents VALUES('job-status','host:mount','{"created_at":"2027-01-02T09:43:36.833Z","revision":295154757238466468}');
INSERT INTO documents VALUES('job-status','billing:yearly','{"created_at":"2027-01-02T09:43:36.833Z","revision":-1292679821000417460}');
INSERT INTO documents VALUES('user','admin','{"id":"70cc7800-72de-4a34-b280-b77c77358f81","username":"admin","email":null,"display_name":null,"role":"admin","active":true,"password_hash":"$pbkdf2$it=210000$vyZE8Cq7ybk2i21WIsqth/fD$BjAYoqQ4yOLPyQCpL/h+58e0eJUMxHbIt0kIs5fe6ICiLpej2Rp2tA2VQycnvKta+LN4SK5Geho7rxSAC/AMMA","generated_digest":null,"generation":"f1e56516a9a1efa2","created_at":"2027-01-02T09:43:36.014Z","updated_at":"2027-01-02T09:43:36.014Z","last_login_at":"2027-01-02T09:43:37.490Z"}');
INSERT INTO documents VALUES('sign-in','dd8003f3c7119760c58da6f9e30306840ca2d3b7eb3bb973cba6fa139054c3d0','{"digest":"dd8003f3c7119760c58da6f9e30306840ca2d3b7eb3bb973cba6fa139054c3d0","owner":{"type":"user","key":"admin","generation":"f1e56516a9a1efa2"},"refresh_digest":"abc590bcce4422f16bcd97d093989897a735799c0801aa08057df76ed1b9591c","expires_at":"2027-01-09T09:43:37.499Z"}');
INSERT INTO documents VALUES('access-setting','jwt-secret','{"name":"jwt-secret","value":"8ce806e0f0e174c1f0d48c0ae419efc2f3689c5b50854e04f19b53a280a93bd8"}');
INSERT INTO documents VALUES('personal-token','6508a17c6fbc56274ea899d2f5eb4c4d4e5099889e72a8e3aa41cb55ba01f517','{"digest":"6508a17c6fbc56274ea899d2f5eb4c4d4e5099889e72a8e3aa41cb55ba01f517","id":"937ecc5d-627c-4ac4-aa41-89a22352dab9","owner":{"type":"user","key":"admin","generation":"f1e56516a9a1efa2"},"name":"laptop","prefix":"croniq_pat_ee0c4","scopes":["jobs:read"],"created_at":"2027-01-02T09:43:37.607Z","expires_at":null}');
INSERT INTO documents VALUES('api-client','697e5155-b988-4f3b-b14f-ab60d5c2a971','{"id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","name":"deploy","scopes":["admin"],"job_keys":[],"capabilities":[],"active":true,"managed_by":"api","generation":"516baaa6cbb4b880","created_at":"2027-01-02T09:43:37.634Z"}');
INSERT INTO documents VALUES('api-key','50ea4b75bbcfd3ec51780f6158867cc91c2dde9e050be2a2083926d9b0297a1f','{"digest":"50ea4b75bbcfd3ec51780f6158867cc91c2dde9e050be2a2083926d9b0297a1f","id":"c09cb475-96f2-4de5-a0e4-5d5381a02433","client_id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","prefix":"croniq_d0a81","created_at":"2027-01-02T09:43:37.680Z","expires_at":null,"revoked_at":null}');
INSERT INTO documents VALUES('calendar','01a2d5c8-83e8-76ef-861f-49163ea8dc48','{"value":{"id":"01a2d5c8-83e8-76ef-861f-49163ea8dc48","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"},"in_file":false,"created_at":"2027-01-02T09:43:37.704Z","updated_at":"2027-01-02T09:43:37.704Z"}');
INSERT INTO documents VALUES('job','feed:sync','{"value":{"key":"feed:sync","description":null,"tags":[],"metadata":{},"command":null,"routing":{"require":[],"prefer":[],"exclude":[],"sticky":false,"runner_id":null,"each":false},"mode":"queued","timeout":"5m","retry":{"strategy":"exponential","max_attempts":3,"base":"2s","cap":"30s","step":"5s","delay":"5s","jitter":0.25},"dead_letter":{"enabled":true,"retention":"30d","operator_hint":null,"replay_max_age":null},"catch_up":"all","queue_ttl":null,"max_queue_depth":10,"overlap":"allow","max_concurrent":0,"group":null,"coalesce":"off","priority":"normal","keep_last":0,"run_on_register":false,"starts_paused":false,"external":null},"in_file":false,"created_at":"2027-01-02T09:43:37.724Z","updated_at":"2027-01-02T09:43:37.724Z"}');
INSERT INTO documents VALUES('schedule','01a2d5c8-83fc-7283-a69b-f17df9e3c2f8','{"value":{"id":"01a2d5c8-83fc-7283-a69b-f17df9e3c2f8","job_key":"feed:sync","expression":"0 4 1 * *","timezone":null,"calendar":"open-days","if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true},"in_file":false,"created_at":"2027-01-02T09:43:37.724Z","updated_at":"2027-01-02T09:43:37.724Z"}');
INSERT INTO documents VALUES('runner','one','{"id":"one","client_id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","instance_id":null,"deposed_instance_id":null,"capabilities":[],"tags":[],"max_inflight":1,"job_keys":["etl:extract"],"allowed_job_keys":[],"boot_id":null,"last_seen_at":"2027-01-02T09:43:41.992Z"}');
INSERT INTO documents VALUES('job','feed:full','{"value":{"key":"feed:full","description":null,"tags":[],"metadata":{},"command":null,"routing":{"require":[],"prefer":[],"exclude":[],"sticky":false,"runner_id":null,"each":false},"mode":"queued","timeout":"5m","retry":{"strategy":"exponential","max_attempts":3,"base":"2s","cap":"30s","step":"5s","delay":"5s","jitter":0.25},"dead_letter":{"enabled":true,"retention":"30d","operator_hint":null,"replay_max_age":null},"catch_up":"all","queue_ttl":null,"max_queue_depth":1,"overlap":"allow","max_concurrent":0,"group":null,"coalesce":"off","priority":"normal","keep_last":0,"run_on_register":false,"starts_paused":false,"external":null},"in_file":false,"created_at":"2027-01-02T09:43:37.790Z","updated_at":"2027-01-02T09:43:37.790Z"}');
INSERT INTO documents VALUES('alert-trouble','job:billing:yearly','{"failures":1,"owed_since":null,"told":["ops"],"marks":{"job_failed":{"failures":{"phase":"told","sent_at":"2027-01-02T09:43:40.303Z","execution_id":"01a2d5c8-8a6c-74a4-aa0c-28710d3249ec"}}}}');
INSERT INTO documents VALUES('job-status','feed:full','{"created_at":"2027-01-02T09:43:37.790Z","revision":0}');
INSERT INTO documents VALUES('alert-ack','billing:yearly','{"job_key":"billing:yearly","until":"2027-01-05T09:43:40.336410561Z","note":"looking","created_by":"deploy","created_at":"2027-01-02T09:43:40.337Z","suppressed":0}');
INSERT INTO documents VALUES('cluster','croniqfile','{"revision":"1c4dd134-ed78-45a6-9212-f9a6947094b5","applied":["c36709116655055c265edfe0246cee8387383ab3e8ca2462c7e3cad44e2bf59b"]}');
INSERT INTO documents VALUES('job-status','feed:sync','{"created_at":"2027-01-02T09:43:37.724Z","pause":{"by":"deploy","since":"2027-01-02T09:43:41.964Z","until":null},"state":{"cursor":"42"},"revision":-4059679698884860892}');
INSERT INTO documents VALUES('alert-override','failures','{"rule_name":"failures","mode":"throttled","throttle":"1h","until":null,"note":null,"created_by":"deploy","created_at":"2027-01-02T09:43:40.372Z"}');
INSERT INTO documents VALUES('alert-delivery','01a2d5c8-8e0f-7085-bddb-a066890e76a0','{"alert":{"id":"01a2d5c8-8e0f-7085-bddb-a066890e76a0","rule":"failures","kind":"job_failed","subject":"job:billing:yearly","job_key":"billing:yearly","execution_id":"01a2d5c8-8a6c-74a4-aa0c-28710d3249ec","attempt":2,"reason":"dead_letter","title":"billing:yearly failed","cause":"disk full","fired_at":"2027-01-02T09:43:40.303Z","output":[],"link":null},"channel":"ops","state":"delivered","attempts":1,"next_attempt_at":null,"delivered_at":"2027-01-02T09:43:40.374Z","error":null}');
INSERT INTO documents VALUES('alert-mute','01a2d5c8-8e6a-7418-8e19-10f60e004701','{"id":"01a2d5c8-8e6a-7418-8e19-10f60e004701","rule_name":null,"job_key":"feed:*","from":"2027-01-02T09:43:40.393289950Z","until":"2120-01-01T00:00:00Z","note":null,"created_by":"deploy","created_at":"2027-01-02T09:43:40.394Z"}');
INSERT INTO documents VALUES('cluster_sources','1c4dd134-ed78-45a6-9212-f9a6947094b5','{"files":[{"name":"/tmp/tmp.t6ntuS22iu/Croniqfile","path":"/tmp/tmp.t6ntuS22iu/Croniqfile","text":"server {\n  # The data is opened years after it was written.\n  execution_retention 0\n}\n\ndefaults {\n  timezone Europe/Vienna\n  dead_letter { retention 36000d }\n}\n\nalerts {\n  channel ops { shell true }\n  rule failures { when job_failed job_recovered; channels ops }\n}\n\njob etl:extract { disabled }\njob etl:rates { disabled }\njob etl:load { after etl:extract etl:rates }\njob host:mount { on host_boot; runner { require boots } }\n\njob billing:yearly {\n  description \"Jahresabschluß, 決算\"\n  cron \"0 3 1 1 *\" { not_after 2026-06-01T00:00:00Z }\n  retry fixed { max_attempts 2; delay 1s }\n  metadata { currency EUR }\n}\n","imports":{}}],"watched":["/tmp/tmp.t6ntuS22iu/Croniqfile"]}');
INSERT INTO documents VALUES('chain','dsl:etl:load','{"heard":[{"job_key":"etl:extract","slot":null,"part_of":null,"state":"completed"}]}');
INSERT INTO documents VALUES('boot','b1','{"id":"b1","at":"2027-01-02T09:43:42.033Z","schedule_ids":["dsl:host:mount"]}');
INSERT INTO documents VALUES('backfill-slots','01a2d5c8-9504-73db-8bd8-8c79091a500f','{"strides":{"0":{"first_millis":1577844000000,"step_millis":31622400000},"2":{"first_millis":1641002400000,"step_millis":31536000000}},"size":4}');
INSERT INTO documents VALUES('backfill','01a2d5c8-9504-73db-8bd8-8c79091a500f','{"id":"01a2d5c8-9504-73db-8bd8-8c79091a500f","order":{"job_key":"billing:yearly","from":"2020-01-01T00:00:00Z","to":"2023-06-01T00:00:00Z","parallel":2,"left_out":0,"by":"deploy"},"created_at":"2027-01-02T09:43:42.084Z","total":4,"started":2,"succeeded":0,"failed":0,"failing":[],"cancelled":false,"ended_at":null}');
INSERT INTO documents VALUES('runner','two','{"id":"two","client_id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","instance_id":null,"deposed_instance_id":null,"capabilities":[],"tags":[],"max_inflight":1,"job_keys":["feed:full"],"allowed_job_keys":[],"boot_id":"b1","last_seen_at":"2027-01-02T09:43:42.135Z"}');
INSERT INTO documents VALUES('maintenance','server','{"manual_since":"2027-01-02T09:43:42.234Z","window_start":null,"window_end":null,"note":"upgrading","updated_by":"deploy","updated_at":"2027-01-02T09:43:42.234Z"}');
CREATE TABLE cursors (
    schedule_id TEXT PRIMARY KEY,
    fingerprint BIGINT NOT NULL,
    reached_at BIGINT NOT NULL,
    fire_count BIGINT NOT NULL,
    last_fired_at BIGINT,
    settled BLOB NOT NULL 
) WITHOUT ROWID;
INSERT INTO cursors VALUES('01a2d5c8-83fc-7283-a69b-f17df9e3c2f8',-4059679698884860892,1798883017724,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:billing:yearly',-1292679821000417460,1798883016833,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:extract',-761781776053165091,1798883016833,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:load',-6415720478900404986,1798883016833,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:rates',8838169069828503514,1798883016833,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:host:mount',295154757238466468,1798883016833,1,1798883022033,X'');
CREATE TABLE executions (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    origin INTEGER NOT NULL, 
    schedule_id TEXT,
    parent_id BLOB,
    fire_at BIGINT NOT NULL,
    scheduled_for BIGINT, 
    attempt INTEGER NOT NULL,
    idempotency_key TEXT,
    state INTEGER NOT NULL, 
    runner_id TEXT,
    claimed_at BIGINT,
    ended_at BIGINT,
    duration_ms BIGINT,
    retry_id BLOB,
    dead_reason TEXT,
    error TEXT,
    overrides TEXT,
    metadata TEXT
) WITHOUT ROWID;
INSERT INTO executions VALUES(X'01a2d5c885117644a27bc28b2db1c171','feed:full',0,'01a2d5c8-844d-7386-bb07-346a5d58ccd0',NULL,1798883018000,NULL,1,NULL,1,'two',1798883022135,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d5c88a0e775691fa7cc09c781b19','billing:yearly',2,NULL,NULL,1798883019278,NULL,1,'close-2026',3,'one',1798883019325,1798883019372,1200,X'01a2d5c88a6c74a4aa0c28710d3249ec',NULL,'disk full','{"require":[],"prefer":[],"timeout":null,"metadata":true,"runner_id":null,"backfill_id":null}','{"currency":"EUR","note":"it''s \"quoted\""}');
INSERT INTO executions VALUES(X'01a2d5c88a6c74a4aa0c28710d3249ec','billing:yearly',4,NULL,X'01a2d5c88a0e775691fa7cc09c781b19',1798883020275,1798883019278,2,NULL,4,'one',1798883020276,1798883020302,1200,NULL,'exhausted after 2 attempts: disk full','disk full','{"require":[],"prefer":[],"timeout":null,"metadata":true,"runner_id":null,"backfill_id":null}','{"currency":"EUR","note":"it''s \"quoted\""}');
INSERT INTO executions VALUES(X'01a2d5c894447015a9bce69656796ab0','feed:sync',2,NULL,NULL,1798883021892,NULL,1,NULL,2,'one',1798883021924,1798883021942,18,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d5c8949a773db8d81b8ae17271e6','etl:extract',2,NULL,NULL,1798883021978,NULL,1,NULL,2,'one',1798883021992,1798883022013,21,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d5c894d171e2b90cc2e83430ca51','host:mount',6,'dsl:host:mount',NULL,1798883022033,1798883022033,1,NULL,2,'two',1798883022035,1798883022053,18,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":"two","backfill_id":null}',NULL);
INSERT INTO executions VALUES(X'01a2d5c8950473db8bd88c7a4fa889d9','billing:yearly',8,NULL,NULL,1798883022084,1577844000000,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":null,"backfill_id":"01a2d5c8-9504-73db-8bd8-8c79091a500f"}','{"currency":"EUR"}');
INSERT INTO executions VALUES(X'01a2d5c8950473db8bd88c7b6ffa76bd','billing:yearly',8,NULL,NULL,1798883022084,1609466400000,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":null,"backfill_id":"01a2d5c8-9504-73db-8bd8-8c79091a500f"}','{"currency":"EUR"}');
INSERT INTO executions VALUES(X'01a2d5c89554778eafb671a1c44a92be','etl:rates',2,NULL,NULL,1798883022164,NULL,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d5c8957d730e9ca379cd49b9e30d','feed:sync',2,NULL,NULL,4733510400000,NULL,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":"9m","metadata":false,"runner_id":null,"backfill_id":null}',NULL);
CREATE TABLE dead_letters (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    expires_at BIGINT
) WITHOUT ROWID;
INSERT INTO dead_letters VALUES(X'01a2d5c88a6c74a4aa0c28710d3249ec','billing:yearly',4909283020302);
CREATE TABLE skips (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    schedule_id TEXT NOT NULL,
    from_at BIGINT NOT NULL,
    to_at BIGINT NOT NULL,
    fires BIGINT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT
) WITHOUT ROWID;
INSERT INTO skips VALUES(X'01a2d5c888f976c19aa8b7a6f74bad7e','feed:full','01a2d5c8-844d-7386-bb07-346a5d58ccd0',1798883019000,1798883019000,1,'QUEUE_FULL','max_queue_depth 1');
CREATE TABLE revisions (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    removed INTEGER NOT NULL,
    body TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO revisions VALUES(X'01a2d5c88081759e9582c792d74c55b2','etl:extract',0,'{"id":"01a2d5c8-8081-759e-9582-c792d74c55b2","job_key":"etl:extract","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:extract","job_key":"etl:extract","expression":"disabled","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c88081759e9582c793e52c9fe8','etl:rates',0,'{"id":"01a2d5c8-8081-759e-9582-c793e52c9fe8","job_key":"etl:rates","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:rates","job_key":"etl:rates","expression":"disabled","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c88081759e9582c7943fa2be89','etl:load',0,'{"id":"01a2d5c8-8081-759e-9582-c7943fa2be89","job_key":"etl:load","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:load","job_key":"etl:load","expression":"after etl:extract etl:rates","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c88081759e9582c7959d68db12','host:mount',0,'{"id":"01a2d5c8-8081-759e-9582-c7959d68db12","job_key":"host:mount","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:host:mount","job_key":"host:mount","expression":"on host_boot","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c88081759e9582c7968a14d654','billing:yearly',0,'{"id":"01a2d5c8-8081-759e-9582-c7968a14d654","job_key":"billing:yearly","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:billing:yearly","job_key":"billing:yearly","expression":"cron \"0 3 1 1 *\"","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":"2026-06-01T00:00:00Z","days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c883fc7283a69bf17e0f2714a1','feed:sync',0,'{"id":"01a2d5c8-83fc-7283-a69b-f17e0f2714a1","job_key":"feed:sync","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c883fc7283a69bf17f92f7fdac','feed:sync',0,'{"id":"01a2d5c8-83fc-7283-a69b-f17f92f7fdac","job_key":"feed:sync","removed":false,"ephemeral":false,"schedules":[{"id":"01a2d5c8-83fc-7283-a69b-f17df9e3c2f8","job_key":"feed:sync","expression":"0 4 1 * *","timezone":null,"calendar":"open-days","if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[{"id":"01a2d5c8-83e8-76ef-861f-49163ea8dc48","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"}]}');
INSERT INTO revisions VALUES(X'01a2d5c8843e77cb9473581539d8132c','feed:full',0,'{"id":"01a2d5c8-843e-77cb-9473-581539d8132c","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c8844d7386bb07346bcd9537db','feed:full',0,'{"id":"01a2d5c8-844d-7386-bb07-346bcd9537db","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[{"id":"01a2d5c8-844d-7386-bb07-346a5d58ccd0","job_key":"feed:full","expression":"every 1 second","timezone":null,"calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d5c889ee75d4993aeb1cb4139da2','feed:full',0,'{"id":"01a2d5c8-89ee-75d4-993a-eb1cb4139da2","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
CREATE TABLE logs (
    execution_id BLOB NOT NULL,
    seq BIGINT NOT NULL,
    logged_at BIGINT NOT NULL,
    level TEXT NOT NULL,
    message TEXT NOT NULL,
    fields TEXT,
    PRIMARY KEY (execution_id, seq)
) WITHOUT ROWID;
INSERT INTO logs VALUES(X'01a2d5c88a0e775691fa7cc09c781b19',1,1798883019355,'error','Größe: 日本	end','{"disk":"sda"}');
INSERT INTO logs VALUES(X'01a2d5c88a6c74a4aa0c28710d3249ec',1,1798883020289,'error','Größe: 日本	end','{"disk":"sda"}');
CREATE TABLE audit_events (
    id BLOB PRIMARY KEY,
    actor_type TEXT NOT NULL,
    actor_id TEXT NOT NULL,
    action TEXT NOT NULL,
    target_type TEXT NOT NULL,
    target_id TEXT NOT NULL,
    diff TEXT
) WITHOUT ROWID;
INSERT INTO audit_events VALUES(X'01a2d5c87f2e73bdb48a2e7675639f0f','system','system','user.create','user','70cc7800-72de-4a34-b280-b77c77358f81','{"user_id":"70cc7800-72de-4a34-b280-b77c77358f81","username":"admin","email":null,"display_name":null,"role":"admin","is_active":true,"created_at":"2027-01-02T09:43:36.014Z","updated_at":"2027-01-02T09:43:36.014Z","last_login_at":null}');
INSERT INTO audit_events VALUES(X'01a2d5c8831575bcbeaa7062d559377d','user','70cc7800-72de-4a34-b280-b77c77358f81','auth.login','user','70cc7800-72de-4a34-b280-b77c77358f81','{"address":"127.0.0.1"}');
INSERT INTO audit_events VALUES(X'01a2d5c8839171328ffc79b144c0de6a','user','70cc7800-72de-4a34-b280-b77c77358f81','personal_token.create','personal_token','937ecc5d-627c-4ac4-aa41-89a22352dab9','{"token_id":"937ecc5d-627c-4ac4-aa41-89a22352dab9","name":"laptop","token_prefix":"croniq_pat_ee0c4","scopes":["jobs:read"],"created_at":"2027-01-02T09:43:37.607Z","expires_at":null}');
INSERT INTO audit_events VALUES(X'01a2d5c883b270e5bfbdbb49d77cc391','user','70cc7800-72de-4a34-b280-b77c77358f81','api_client.create','api_client','697e5155-b988-4f3b-b14f-ab60d5c2a971','{"client_id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","name":"deploy","scopes":["admin"],"job_keys":[],"capabilities":[],"is_active":true,"created_at":"2027-01-02T09:43:37.634Z","managed_by":"api"}');
INSERT INTO audit_events VALUES(X'01a2d5c883d570deaea1f80c4a7efe71','user','70cc7800-72de-4a34-b280-b77c77358f81','api_key.create','api_key','c09cb475-96f2-4de5-a0e4-5d5381a02433','{"key_id":"c09cb475-96f2-4de5-a0e4-5d5381a02433","client_id":"697e5155-b988-4f3b-b14f-ab60d5c2a971","key_prefix":"croniq_d0a81","created_at":"2027-01-02T09:43:37.680Z"}');
INSERT INTO audit_events VALUES(X'01a2d5c883eb70649968657a85762c0b','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','calendar.create','calendar','01a2d5c8-83e8-76ef-861f-49163ea8dc48','{"id":"01a2d5c8-83e8-76ef-861f-49163ea8dc48","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"}');
INSERT INTO audit_events VALUES(X'01a2d5c8841374cfa6a2338c77b7cdc3','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.register','job','feed:sync','{"expression":{"from":"disabled","to":"0 4 1 * *"},"calendar":{"from":null,"to":"open-days"}}');
INSERT INTO audit_events VALUES(X'01a2d5c8842974c4962e7c3ee1ba9dd1','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.deactivate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d5c8843e76bbaf72412522a95405','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.create','job','feed:full','{"max_queue_depth":{"from":10,"to":1}}');
INSERT INTO audit_events VALUES(X'01a2d5c88450722c8b9351786b684f9e','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','schedule.create','schedule','01a2d5c8-844d-7386-bb07-346a5d58ccd0','{"expression":{"from":"disabled","to":"every 1 second"},"job_key":"feed:full"}');
INSERT INTO audit_events VALUES(X'01a2d5c889ee77aa8a3569f0959e6906','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','schedule.delete','schedule','01a2d5c8-844d-7386-bb07-346a5d58ccd0','{"id":"01a2d5c8-844d-7386-bb07-346a5d58ccd0","job_key":"feed:full","expression":"every 1 second","timezone":null,"calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}');
INSERT INTO audit_events VALUES(X'01a2d5c88a0f72488906c709f483a2fc','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.trigger','job','billing:yearly','{"execution_id":"01a2d5c8-8a0e-7756-91fa-7cc09c781b19","count":1}');
INSERT INTO audit_events VALUES(X'01a2d5c88e31761f979b4b12b2549ee2','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.alert_ack','job','billing:yearly','{"job_key":"billing:yearly","until":"2027-01-05T09:43:40.336410561Z","note":"looking","created_by":"deploy","created_at":"2027-01-02T09:43:40.337Z","suppressed":0}');
INSERT INTO audit_events VALUES(X'01a2d5c88e54724a8d427b61b3801428','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','alert_rule.override','alert_rule','failures','{"rule_name":"failures","mode":"throttled","throttle":"1h","until":null,"note":null,"created_by":"deploy","created_at":"2027-01-02T09:43:40.372Z"}');
INSERT INTO audit_events VALUES(X'01a2d5c88e6a7642bc043be89ee3fdfb','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','alert_mute.create','alert_mute','01a2d5c8-8e6a-7418-8e19-10f60e004701','{"id":"01a2d5c8-8e6a-7418-8e19-10f60e004701","rule_name":null,"job_key":"feed:*","from":"2027-01-02T09:43:40.393289950Z","until":"2120-01-01T00:00:00Z","note":null,"created_by":"deploy","created_at":"2027-01-02T09:43:40.394Z"}');
INSERT INTO audit_events VALUES(X'01a2d5c89414775eb557e180e8ae05ad','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.activate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d5c8944572529f03b976a992dc16','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.trigger','job','feed:sync','{"execution_id":"01a2d5c8-9444-7015-a9bc-e69656796ab0","count":1}');
INSERT INTO audit_events VALUES(X'01a2d5c8948d7358b2194c7a636e501d','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.deactivate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d5c8949a7416b2930aeae58e81da','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.trigger','job','etl:extract','{"execution_id":"01a2d5c8-949a-773d-b8d8-1b8ae17271e6","count":1}');
INSERT INTO audit_events VALUES(X'01a2d5c895057172a193715b96f654fb','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','backfill.start','backfill','01a2d5c8-9504-73db-8bd8-8c79091a500f','{"job_key":"billing:yearly","from":"2020-01-01T00:00:00Z","to":"2023-06-01T00:00:00Z","parallel":2,"left_out":0,"by":"deploy"}');
INSERT INTO audit_events VALUES(X'01a2d5c8955477dea78fc1e6a74e017c','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.trigger','job','etl:rates','{"execution_id":"01a2d5c8-9554-778e-afb6-71a1c44a92be","count":1}');
INSERT INTO audit_events VALUES(X'01a2d5c8957d70ac854f7d2fd731ef5c','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','job.trigger','job','feed:sync','{"execution_id":"01a2d5c8-957d-730e-9ca3-79cd49b9e30d","count":1}');
INSERT INTO audit_events VALUES(X'01a2d5c8959a758892f94e07bd397110','apikey','697e5155-b988-4f3b-b14f-ab60d5c2a971','maintenance.update','maintenance','server','{"manual_active":true,"window_start":null,"window_end":null,"note":"upgrading"}');
CREATE TABLE open_tallies (
    start_at BIGINT NOT NULL,
    job_key TEXT NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    dead BIGINT NOT NULL,
    total_ms BIGINT NOT NULL,
    failed_ms BIGINT NOT NULL,
    success_at BIGINT,
    failure_at BIGINT,
    PRIMARY KEY (start_at, job_key)
) WITHOUT ROWID;
INSERT INTO open_tallies VALUES(1798882200000,'etl:extract',1,0,0,21,0,1798883022013,NULL);
INSERT INTO open_tallies VALUES(1798882200000,'feed:sync',1,0,0,18,0,1798883021942,NULL);
INSERT INTO open_tallies VALUES(1798882200000,'host:mount',1,0,0,18,0,1798883022053,NULL);
CREATE TABLE tallies (
    span_ms BIGINT NOT NULL,
    start_at BIGINT NOT NULL,
    job_key TEXT NOT NULL,
    completed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    dead BIGINT NOT NULL,
    total_ms BIGINT NOT NULL,
    failed_ms BIGINT NOT NULL,
    PRIMARY KEY (span_ms, start_at, job_key)
) WITHOUT ROWID;
INSERT INTO tallies VALUES(900000,1798881300000,'',0,1,1,2400,2400);
INSERT INTO tallies VALUES(3600000,1798880400000,'billing:yearly',0,1,1,2400,2400);
INSERT INTO tallies VALUES(86400000,1798848000000,'billing:yearly',0,1,1,2400,2400);
CREATE TABLE last_results (
    job_key TEXT PRIMARY KEY,
    success_at BIGINT,
    failure_at BIGINT
) WITHOUT ROWID;
INSERT INTO last_results VALUES('billing:yearly',NULL,1798883020302);
CREATE INDEX executions_by_job ON executions (job_key, id);
CREATE INDEX executions_by_state ON executions (state, id);
CREATE INDEX executions_by_runner ON executions (runner_id, id) WHERE state >= 2;
CREATE INDEX executions_late ON executions (job_key, scheduled_for) WHERE scheduled_for IS NOT NULL;
CREATE INDEX executions_keyed ON executions (id) WHERE idempotency_key IS NOT NULL;
CREATE INDEX dead_letters_by_job ON dead_letters (job_key, id);
CREATE INDEX dead_letters_by_expiry ON dead_letters (expires_at);
CREATE INDEX skips_by_job ON skips (job_key, from_at, to_at);
CREATE INDEX revisions_by_job ON revisions (job_key, id);
COMMIT;
