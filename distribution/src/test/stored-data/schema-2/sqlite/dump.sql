PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE migrations (version INTEGER PRIMARY KEY);
INSERT INTO migrations VALUES(1);
INSERT INTO migrations VALUES(2);
CREATE TABLE leader (
    term BIGINT NOT NULL,
    node_id TEXT
);
INSERT INTO leader VALUES(3,NULL);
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
INSERT INTO documents VALUES('user','admin','{"id":"84a23620-0dbc-4f17-a205-c9f619e992c2","username":"admin","email":null,"display_name":null,"role":"admin","active":true,"password_hash":"$pbkdf2$it=210000$X6SdeTex3TmwCpzkUGVzQkNs$dDh11Ptaz7pc8vnK7VVJXu2yhfzK/br/qMM1b+rEHAqJGT6BnF2Av5CJ73K4odd7OtocrL5qEIDPF6mnblP6xw","generated_digest":null,"generation":"28b3e4c51124017e","created_at":"2027-01-02T16:31:36.542Z","updated_at":"2027-01-02T16:31:36.542Z","last_login_at":"2027-01-02T16:31:39.028Z"}');
INSERT INTO documents VALUES('job-status','etl:extract','{"created_at":"2027-01-02T16:31:37.804Z","revision":-761781776053165091}');
INSERT INTO documents VALUES('job-status','etl:rates','{"created_at":"2027-01-02T16:31:37.804Z","revision":8838169069828503514}');
INSERT INTO documents VALUES('job-status','etl:load','{"created_at":"2027-01-02T16:31:37.804Z","revision":-6415720478900404986}');
INSERT INTO documents VALUES('job-status','host:mount','{"created_at":"2027-01-02T16:31:37.804Z","revision":295154757238466468}');
INSERT INTO documents VALUES('job-status','billing:yearly','{"created_at":"2027-01-02T16:31:37.804Z","revision":-1292679821000417460}');
INSERT INTO documents VALUES('sign-in','ae19271ae2dace26823df8b51a29d466d39b7d6ac4a8b57f91c4b5cbd0e7e389','{"digest":"ae19271ae2dace26823df8b51a29d466d39b7d6ac4a8b57f91c4b5cbd0e7e389","owner":{"type":"user","key":"admin","generation":"28b3e4c51124017e"},"refresh_digest":"d8e31edfcae0bb474007616f9ca4a858ad38e1f166bfbe30c0d5988bbe70d00d","expires_at":"2027-01-09T16:31:39.059Z"}');
INSERT INTO documents VALUES('access-setting','jwt-secret','{"name":"jwt-secret","value":"b44dc353320ff931c4c3c5a49214d3a38292f1651da692ece13ea9dac9726e49"}');
INSERT INTO documents VALUES('personal-token','667705ee0ee02571583483f716de916aab6bc54eb225b9bf7c7fa311fde5fe2a','{"digest":"667705ee0ee02571583483f716de916aab6bc54eb225b9bf7c7fa311fde5fe2a","id":"c9f24542-19cd-4be9-8023-488950d66c8f","owner":{"type":"user","key":"admin","generation":"28b3e4c51124017e"},"name":"laptop","prefix":"croniq_pat_4b299","scopes":["jobs:read"],"created_at":"2027-01-02T16:31:39.204Z","expires_at":null}');
INSERT INTO documents VALUES('api-client','e59afc0e-33ba-4e52-8233-84f1072bda59','{"id":"e59afc0e-33ba-4e52-8233-84f1072bda59","name":"deploy","scopes":["admin"],"job_keys":[],"capabilities":[],"active":true,"managed_by":"api","generation":"db85b5f9cb8efbae","created_at":"2027-01-02T16:31:39.265Z"}');
INSERT INTO documents VALUES('api-key','5cb9f7ec241fd4c7a1c618340356c4cdb2584d6939c11f680e799e84e2a9cf3a','{"digest":"5cb9f7ec241fd4c7a1c618340356c4cdb2584d6939c11f680e799e84e2a9cf3a","id":"cb8d0da7-a4c6-4a17-b5df-f60f91e499cf","client_id":"e59afc0e-33ba-4e52-8233-84f1072bda59","prefix":"croniq_87adf","created_at":"2027-01-02T16:31:39.321Z","expires_at":null,"revoked_at":null}');
INSERT INTO documents VALUES('calendar','01a2d73e-13b4-751a-9ca0-64b3cf4bc057','{"value":{"id":"01a2d73e-13b4-751a-9ca0-64b3cf4bc057","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"},"in_file":false,"created_at":"2027-01-02T16:31:39.444Z","updated_at":"2027-01-02T16:31:39.444Z"}');
INSERT INTO documents VALUES('job','feed:sync','{"value":{"key":"feed:sync","description":null,"tags":[],"metadata":{},"command":null,"routing":{"require":[],"prefer":[],"exclude":[],"sticky":false,"runner_id":null,"each":false},"mode":"queued","timeout":"5m","retry":{"strategy":"exponential","max_attempts":3,"base":"2s","cap":"30s","step":"5s","delay":"5s","jitter":0.25},"dead_letter":{"enabled":true,"retention":"30d","operator_hint":null,"replay_max_age":null},"catch_up":"all","queue_ttl":null,"max_queue_depth":10,"overlap":"allow","max_concurrent":0,"group":null,"coalesce":"off","priority":"normal","keep_last":0,"run_on_register":false,"starts_paused":false,"external":null},"in_file":false,"created_at":"2027-01-02T16:31:39.491Z","updated_at":"2027-01-02T16:31:39.491Z"}');
INSERT INTO documents VALUES('job-status','feed:sync','{"created_at":"2027-01-02T16:31:39.491Z","pause":{"by":"deploy","since":"2027-01-02T16:31:46.213Z","until":null},"state":{"cursor":"42"},"revision":-6262157839266086538}');
INSERT INTO documents VALUES('schedule','01a2d73e-13e3-74b9-b85f-72f188e6ffa0','{"value":{"id":"01a2d73e-13e3-74b9-b85f-72f188e6ffa0","job_key":"feed:sync","expression":"0 4 1 * *","timezone":null,"calendar":"open-days","if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true},"in_file":false,"created_at":"2027-01-02T16:31:39.491Z","updated_at":"2027-01-02T16:31:39.491Z"}');
INSERT INTO documents VALUES('job','feed:full','{"value":{"key":"feed:full","description":null,"tags":[],"metadata":{},"command":null,"routing":{"require":[],"prefer":[],"exclude":[],"sticky":false,"runner_id":null,"each":false},"mode":"queued","timeout":"5m","retry":{"strategy":"exponential","max_attempts":3,"base":"2s","cap":"30s","step":"5s","delay":"5s","jitter":0.25},"dead_letter":{"enabled":true,"retention":"30d","operator_hint":null,"replay_max_age":null},"catch_up":"all","queue_ttl":null,"max_queue_depth":1,"overlap":"allow","max_concurrent":0,"group":null,"coalesce":"off","priority":"normal","keep_last":0,"run_on_register":false,"starts_paused":false,"external":null},"in_file":false,"created_at":"2027-01-02T16:31:39.693Z","updated_at":"2027-01-02T16:31:39.693Z"}');
INSERT INTO documents VALUES('job-status','feed:full','{"created_at":"2027-01-02T16:31:39.693Z","revision":0}');
INSERT INTO documents VALUES('runner','one','{"id":"one","client_id":"e59afc0e-33ba-4e52-8233-84f1072bda59","instance_id":null,"deposed_instance_id":null,"capabilities":[],"tags":[],"max_inflight":1,"job_keys":["etl:extract"],"allowed_job_keys":[],"boot_id":null,"last_seen_at":"2027-01-02T16:31:46.390Z"}');
INSERT INTO documents VALUES('alert-trouble','job:billing:yearly','{"failures":1,"owed_since":null,"told":["ops"],"marks":{"job_failed":{"failures":{"phase":"told","sent_at":"2027-01-02T16:31:42.696Z","execution_id":"01a2d73e-1c7e-73c2-88fd-17d4ab43d4e1"}}}}');
INSERT INTO documents VALUES('alert-delivery','01a2d73e-2068-7692-9445-ea55fcd63466','{"alert":{"id":"01a2d73e-2068-7692-9445-ea55fcd63466","rule":"failures","kind":"job_failed","subject":"job:billing:yearly","job_key":"billing:yearly","execution_id":"01a2d73e-1c7e-73c2-88fd-17d4ab43d4e1","attempt":2,"reason":"dead_letter","title":"billing:yearly failed","cause":"disk full","fired_at":"2027-01-02T16:31:42.696Z","output":[],"link":null},"channel":"ops","state":"delivered","attempts":1,"next_attempt_at":null,"delivered_at":"2027-01-02T16:31:42.978Z","error":null}');
INSERT INTO documents VALUES('alert-ack','billing:yearly','{"job_key":"billing:yearly","until":"2027-01-05T16:31:42.883424836Z","note":"looking","created_by":"deploy","created_at":"2027-01-02T16:31:42.894Z","suppressed":0}');
INSERT INTO documents VALUES('alert-override','failures','{"rule_name":"failures","mode":"throttled","throttle":"1h","until":null,"note":null,"created_by":"deploy","created_at":"2027-01-02T16:31:42.986Z"}');
INSERT INTO documents VALUES('alert-mute','01a2d73e-21c8-708c-a78e-7a96889c6332','{"id":"01a2d73e-21c8-708c-a78e-7a96889c6332","rule_name":null,"job_key":"feed:*","from":"2027-01-02T16:31:43.044584373Z","until":"2120-01-01T00:00:00Z","note":null,"created_by":"deploy","created_at":"2027-01-02T16:31:43.048Z"}');
INSERT INTO documents VALUES('chain','dsl:etl:load','{"heard":[{"job_key":"etl:extract","slot":null,"part_of":null,"state":"completed"}]}');
INSERT INTO documents VALUES('runner','two','{"id":"two","client_id":"e59afc0e-33ba-4e52-8233-84f1072bda59","instance_id":null,"deposed_instance_id":null,"capabilities":[],"tags":[],"max_inflight":1,"job_keys":["feed:full"],"allowed_job_keys":[],"boot_id":"b1","last_seen_at":"2027-01-02T16:31:46.801Z"}');
INSERT INTO documents VALUES('boot','b1','{"id":"b1","at":"2027-01-02T16:31:46.540Z","schedule_ids":["dsl:host:mount"]}');
INSERT INTO documents VALUES('backfill-slots','01a2d73e-301d-74ff-8571-7ebf8c4340bf','{"strides":{"0":{"first_millis":1577844000000,"step_millis":31622400000},"2":{"first_millis":1641002400000,"step_millis":31536000000}},"size":4}');
INSERT INTO documents VALUES('backfill','01a2d73e-301d-74ff-8571-7ebf8c4340bf','{"id":"01a2d73e-301d-74ff-8571-7ebf8c4340bf","order":{"job_key":"billing:yearly","from":"2020-01-01T00:00:00Z","to":"2023-06-01T00:00:00Z","parallel":2,"left_out":0,"by":"deploy"},"created_at":"2027-01-02T16:31:46.717Z","total":4,"started":2,"succeeded":0,"failed":0,"failing":[],"cancelled":false,"ended_at":null}');
INSERT INTO documents VALUES('maintenance','server','{"manual_since":"2027-01-02T16:31:46.925Z","window_start":null,"window_end":null,"note":"upgrading","updated_by":"deploy","updated_at":"2027-01-02T16:31:46.925Z"}');
INSERT INTO documents VALUES('job','feed:late','{"value":{"key":"feed:late","description":null,"tags":[],"metadata":{},"command":null,"routing":{"require":[],"prefer":[],"exclude":[],"sticky":false,"runner_id":null,"each":false},"mode":"queued","timeout":"5m","retry":{"strategy":"exponential","max_attempts":3,"base":"2s","cap":"30s","step":"5s","delay":"5s","jitter":0.25},"dead_letter":{"enabled":true,"retention":"30d","operator_hint":null,"replay_max_age":null},"catch_up":"all","queue_ttl":null,"max_queue_depth":10,"overlap":"allow","max_concurrent":0,"group":null,"coalesce":"off","priority":"normal","keep_last":0,"run_on_register":false,"starts_paused":false,"external":null},"in_file":false,"created_at":"2027-01-02T16:31:48.148Z","updated_at":"2027-01-02T16:31:48.148Z"}');
INSERT INTO documents VALUES('job-status','feed:late','{"created_at":"2027-01-02T16:31:48.148Z","revision":0}');
CREATE TABLE cursors (
    schedule_id TEXT PRIMARY KEY,
    fingerprint BIGINT NOT NULL,
    reached_at BIGINT NOT NULL,
    fire_count BIGINT NOT NULL,
    last_fired_at BIGINT,
    settled BLOB NOT NULL 
) WITHOUT ROWID;
INSERT INTO cursors VALUES('01a2d73e-13e3-74b9-b85f-72f188e6ffa0',-6262157839266086538,1798907499491,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:billing:yearly',-1292679821000417460,1798907497804,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:extract',-761781776053165091,1798907497804,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:load',-6415720478900404986,1798907497804,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:etl:rates',8838169069828503514,1798907497804,0,NULL,X'');
INSERT INTO cursors VALUES('dsl:host:mount',295154757238466468,1798907497804,1,1798907506540,X'');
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
INSERT INTO executions VALUES(X'01a2d73e15e070868f01a7df0d80b6e9','feed:full',0,'01a2d73e-150f-70eb-9c1c-4afd34c8db19',NULL,1798907500000,NULL,1,NULL,1,'two',1798907506802,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d73e1b6b775580200c7b0aba52b4','billing:yearly',2,NULL,NULL,1798907501419,NULL,1,'close-2026',3,'one',1798907501517,1798907501694,1200,X'01a2d73e1c7e73c288fd17d4ab43d4e1',NULL,'disk full','{"require":[],"prefer":[],"timeout":null,"metadata":true,"runner_id":null,"backfill_id":null}','{"currency":"EUR","note":"it''s \"quoted\""}');
INSERT INTO executions VALUES(X'01a2d73e1c7e73c288fd17d4ab43d4e1','billing:yearly',4,NULL,X'01a2d73e1b6b775580200c7b0aba52b4',1798907502537,1798907501419,2,NULL,4,'one',1798907502538,1798907502695,1200,NULL,'exhausted after 2 attempts: disk full','disk full','{"require":[],"prefer":[],"timeout":null,"metadata":true,"runner_id":null,"backfill_id":null}','{"currency":"EUR","note":"it''s \"quoted\""}');
INSERT INTO executions VALUES(X'01a2d73e2cf274ccb0a7cc3e7ae39f09','feed:sync',2,NULL,NULL,1798907505906,NULL,1,NULL,2,'one',1798907505997,1798907506138,141,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d73e2e63769d9de249fca838164a','etl:extract',2,NULL,NULL,1798907506275,NULL,1,NULL,2,'one',1798907506391,1798907506458,67,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d73e2f6c731c8307fdeb8b520d4b','host:mount',6,'dsl:host:mount',NULL,1798907506540,1798907506540,1,NULL,2,'two',1798907506543,1798907506630,87,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":"two","backfill_id":null}',NULL);
INSERT INTO executions VALUES(X'01a2d73e301d74ff85717ec04a127e35','billing:yearly',8,NULL,NULL,1798907506717,1577844000000,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":null,"backfill_id":"01a2d73e-301d-74ff-8571-7ebf8c4340bf"}','{"currency":"EUR"}');
INSERT INTO executions VALUES(X'01a2d73e301d74ff85717ec13fa8ecbb','billing:yearly',8,NULL,NULL,1798907506717,1609466400000,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":null,"metadata":false,"runner_id":null,"backfill_id":"01a2d73e-301d-74ff-8571-7ebf8c4340bf"}','{"currency":"EUR"}');
INSERT INTO executions VALUES(X'01a2d73e30a972dca80a80f1d07508c6','etl:rates',2,NULL,NULL,1798907506857,NULL,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO executions VALUES(X'01a2d73e30c973818d86ffe7550e519d','feed:sync',2,NULL,NULL,4733510400000,NULL,1,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"require":[],"prefer":[],"timeout":"9m","metadata":false,"runner_id":null,"backfill_id":null}',NULL);
CREATE TABLE dead_letters (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    expires_at BIGINT
) WITHOUT ROWID;
INSERT INTO dead_letters VALUES(X'01a2d73e1c7e73c288fd17d4ab43d4e1','billing:yearly',4909307502695);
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
INSERT INTO skips VALUES(X'01a2d73e19c9717583b0e51d31bfe84b','feed:full','01a2d73e-150f-70eb-9c1c-4afd34c8db19',1798907501000,1798907501000,1,'QUEUE_FULL','max_queue_depth 1');
CREATE TABLE revisions (
    id BLOB PRIMARY KEY,
    job_key TEXT NOT NULL,
    removed INTEGER NOT NULL,
    body TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO revisions VALUES(X'01a2d73e0d4c74f7a2a8146af39cd990','etl:extract',0,'{"id":"01a2d73e-0d4c-74f7-a2a8-146af39cd990","job_key":"etl:extract","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:extract","job_key":"etl:extract","expression":"disabled","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e0d4c74f7a2a8146bfe001b45','etl:rates',0,'{"id":"01a2d73e-0d4c-74f7-a2a8-146bfe001b45","job_key":"etl:rates","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:rates","job_key":"etl:rates","expression":"disabled","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e0d4c74f7a2a8146cd86ed5ba','etl:load',0,'{"id":"01a2d73e-0d4c-74f7-a2a8-146cd86ed5ba","job_key":"etl:load","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:etl:load","job_key":"etl:load","expression":"after etl:extract etl:rates","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e0d4c74f7a2a8146d0213e102','host:mount',0,'{"id":"01a2d73e-0d4c-74f7-a2a8-146d0213e102","job_key":"host:mount","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:host:mount","job_key":"host:mount","expression":"on host_boot","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e0d4c74f7a2a8146e19c68409','billing:yearly',0,'{"id":"01a2d73e-0d4c-74f7-a2a8-146e19c68409","job_key":"billing:yearly","removed":false,"ephemeral":false,"schedules":[{"id":"dsl:billing:yearly","job_key":"billing:yearly","expression":"cron \"0 3 1 1 *\"","timezone":"Europe/Vienna","calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":"2026-06-01T00:00:00Z","days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e13e374b9b85f72f2990160f3','feed:sync',0,'{"id":"01a2d73e-13e3-74b9-b85f-72f2990160f3","job_key":"feed:sync","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e13e374b9b85f72f3373868d6','feed:sync',0,'{"id":"01a2d73e-13e3-74b9-b85f-72f3373868d6","job_key":"feed:sync","removed":false,"ephemeral":false,"schedules":[{"id":"01a2d73e-13e3-74b9-b85f-72f188e6ffa0","job_key":"feed:sync","expression":"0 4 1 * *","timezone":null,"calendar":"open-days","if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[{"id":"01a2d73e-13b4-751a-9ca0-64b3cf4bc057","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"}]}');
INSERT INTO revisions VALUES(X'01a2d73e14ad772ea9bdd7df7fac2045','feed:full',0,'{"id":"01a2d73e-14ad-772e-a9bd-d7df7fac2045","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e150f70eb9c1c4afe90596046','feed:full',0,'{"id":"01a2d73e-150f-70eb-9c1c-4afe90596046","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[{"id":"01a2d73e-150f-70eb-9c1c-4afd34c8db19","job_key":"feed:full","expression":"every 1 second","timezone":null,"calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}],"calendars":[]}');
INSERT INTO revisions VALUES(X'01a2d73e1b2e71e6ae6cfed170703052','feed:full',0,'{"id":"01a2d73e-1b2e-71e6-ae6c-fed170703052","job_key":"feed:full","removed":false,"ephemeral":false,"schedules":[],"calendars":[]}');
CREATE TABLE logs (
    execution_id BLOB NOT NULL,
    seq BIGINT NOT NULL,
    logged_at BIGINT NOT NULL,
    level TEXT NOT NULL,
    message TEXT NOT NULL,
    fields TEXT,
    PRIMARY KEY (execution_id, seq)
) WITHOUT ROWID;
INSERT INTO logs VALUES(X'01a2d73e1b6b775580200c7b0aba52b4',1,1798907501632,'error','Größe: 日本	end','{"disk":"sda"}');
INSERT INTO logs VALUES(X'01a2d73e1c7e73c288fd17d4ab43d4e1',1,1798907502628,'error','Größe: 日本	end','{"disk":"sda"}');
CREATE TABLE audit_events (
    id BLOB PRIMARY KEY,
    actor_type TEXT NOT NULL,
    actor_id TEXT NOT NULL,
    action TEXT NOT NULL,
    target_type TEXT NOT NULL,
    target_id TEXT NOT NULL,
    diff TEXT
) WITHOUT ROWID;
INSERT INTO audit_events VALUES(X'01a2d73e0ca6719f9da958b5bc9ff63b','system','system','user.create','user','84a23620-0dbc-4f17-a205-c9f619e992c2','{"user_id":"84a23620-0dbc-4f17-a205-c9f619e992c2","username":"admin","email":null,"display_name":null,"role":"admin","is_active":true,"created_at":"2027-01-02T16:31:36.542Z","updated_at":"2027-01-02T16:31:36.542Z","last_login_at":null}');
INSERT INTO audit_events VALUES(X'01a2d73e121e72a69c6bc7fc9a6043f2','user','84a23620-0dbc-4f17-a205-c9f619e992c2','auth.login','user','84a23620-0dbc-4f17-a205-c9f619e992c2','{"address":"127.0.0.1"}');
INSERT INTO audit_events VALUES(X'01a2d73e12d7703083018c256d1b8a8c','user','84a23620-0dbc-4f17-a205-c9f619e992c2','personal_token.create','personal_token','c9f24542-19cd-4be9-8023-488950d66c8f','{"token_id":"c9f24542-19cd-4be9-8023-488950d66c8f","name":"laptop","token_prefix":"croniq_pat_4b299","scopes":["jobs:read"],"created_at":"2027-01-02T16:31:39.204Z","expires_at":null}');
INSERT INTO audit_events VALUES(X'01a2d73e1306753d81a48e32ed5239f7','user','84a23620-0dbc-4f17-a205-c9f619e992c2','api_client.create','api_client','e59afc0e-33ba-4e52-8233-84f1072bda59','{"client_id":"e59afc0e-33ba-4e52-8233-84f1072bda59","name":"deploy","scopes":["admin"],"job_keys":[],"capabilities":[],"is_active":true,"created_at":"2027-01-02T16:31:39.265Z","managed_by":"api"}');
INSERT INTO audit_events VALUES(X'01a2d73e135675089cf6988366b52470','user','84a23620-0dbc-4f17-a205-c9f619e992c2','api_key.create','api_key','cb8d0da7-a4c6-4a17-b5df-f60f91e499cf','{"key_id":"cb8d0da7-a4c6-4a17-b5df-f60f91e499cf","client_id":"e59afc0e-33ba-4e52-8233-84f1072bda59","key_prefix":"croniq_87adf","created_at":"2027-01-02T16:31:39.321Z"}');
INSERT INTO audit_events VALUES(X'01a2d73e13b57253835b0873fe4c817b','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','calendar.create','calendar','01a2d73e-13b4-751a-9ca0-64b3cf4bc057','{"id":"01a2d73e-13b4-751a-9ca0-64b3cf4bc057","name":"open-days","timezone":null,"rules":"include weekly monday friday\nexclude annual 12-25"}');
INSERT INTO audit_events VALUES(X'01a2d73e141b75779c07d1c031f1510d','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.register','job','feed:sync','{"expression":{"from":"disabled","to":"0 4 1 * *"},"calendar":{"from":null,"to":"open-days"}}');
INSERT INTO audit_events VALUES(X'01a2d73e144d713eb7c22589feb7e052','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.deactivate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d73e14ae7771a9d40b67ba046a3c','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.create','job','feed:full','{"max_queue_depth":{"from":10,"to":1}}');
INSERT INTO audit_events VALUES(X'01a2d73e151c721da9fca874edab9f39','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','schedule.create','schedule','01a2d73e-150f-70eb-9c1c-4afd34c8db19','{"expression":{"from":"disabled","to":"every 1 second"},"job_key":"feed:full"}');
INSERT INTO audit_events VALUES(X'01a2d73e1b3073fd88d44a7375ae606c','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','schedule.delete','schedule','01a2d73e-150f-70eb-9c1c-4afd34c8db19','{"id":"01a2d73e-150f-70eb-9c1c-4afd34c8db19","job_key":"feed:full","expression":"every 1 second","timezone":null,"calendar":null,"if_closed":"skip","window":null,"not_before":null,"not_after":null,"days_both":false,"spread":null,"enabled":true}');
INSERT INTO audit_events VALUES(X'01a2d73e1b6d70aa8b66a04f1ed36b42','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.trigger','job','billing:yearly','{"execution_id":"01a2d73e-1b6b-7755-8020-0c7b0aba52b4","count":1}');
INSERT INTO audit_events VALUES(X'01a2d73e2130773ebaca90af7afdc748','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.alert_ack','job','billing:yearly','{"job_key":"billing:yearly","until":"2027-01-05T16:31:42.883424836Z","note":"looking","created_by":"deploy","created_at":"2027-01-02T16:31:42.894Z","suppressed":0}');
INSERT INTO audit_events VALUES(X'01a2d73e218a74efaa77d9fadc49a4b7','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','alert_rule.override','alert_rule','failures','{"rule_name":"failures","mode":"throttled","throttle":"1h","until":null,"note":null,"created_by":"deploy","created_at":"2027-01-02T16:31:42.986Z"}');
INSERT INTO audit_events VALUES(X'01a2d73e21c875c0abee3a153612f511','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','alert_mute.create','alert_mute','01a2d73e-21c8-708c-a78e-7a96889c6332','{"id":"01a2d73e-21c8-708c-a78e-7a96889c6332","rule_name":null,"job_key":"feed:*","from":"2027-01-02T16:31:43.044584373Z","until":"2120-01-01T00:00:00Z","note":null,"created_by":"deploy","created_at":"2027-01-02T16:31:43.048Z"}');
INSERT INTO audit_events VALUES(X'01a2d73e2c73760d86a2556b65e036e1','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.activate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d73e2cf372ffba639a2e76bf285f','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.trigger','job','feed:sync','{"execution_id":"01a2d73e-2cf2-74cc-b0a7-cc3e7ae39f09","count":1}');
INSERT INTO audit_events VALUES(X'01a2d73e2e2d74e4a1eca26d53fc8ced','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.deactivate','job','feed:sync',NULL);
INSERT INTO audit_events VALUES(X'01a2d73e2e637181a56b539026e5234d','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.trigger','job','etl:extract','{"execution_id":"01a2d73e-2e63-769d-9de2-49fca838164a","count":1}');
INSERT INTO audit_events VALUES(X'01a2d73e302175f39a1b30c71ac890d2','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','backfill.start','backfill','01a2d73e-301d-74ff-8571-7ebf8c4340bf','{"job_key":"billing:yearly","from":"2020-01-01T00:00:00Z","to":"2023-06-01T00:00:00Z","parallel":2,"left_out":0,"by":"deploy"}');
INSERT INTO audit_events VALUES(X'01a2d73e30a9718f9294ca409be2a4d7','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.trigger','job','etl:rates','{"execution_id":"01a2d73e-30a9-72dc-a80a-80f1d07508c6","count":1}');
INSERT INTO audit_events VALUES(X'01a2d73e30c9734cb2625888387f62f2','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','job.trigger','job','feed:sync','{"execution_id":"01a2d73e-30c9-7381-8d86-ffe7550e519d","count":1}');
INSERT INTO audit_events VALUES(X'01a2d73e30ee72f3b2177df2dde0cee4','apikey','e59afc0e-33ba-4e52-8233-84f1072bda59','maintenance.update','maintenance','server','{"manual_active":true,"window_start":null,"window_end":null,"note":"upgrading"}');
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
INSERT INTO open_tallies VALUES(1798907400000,'etl:extract',1,0,0,67,0,1798907506458,NULL);
INSERT INTO open_tallies VALUES(1798907400000,'feed:sync',1,0,0,141,0,1798907506138,NULL);
INSERT INTO open_tallies VALUES(1798907400000,'host:mount',1,0,0,87,0,1798907506630,NULL);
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
INSERT INTO tallies VALUES(900000,1798906500000,'',0,1,1,2400,2400);
INSERT INTO tallies VALUES(3600000,1798905600000,'billing:yearly',0,1,1,2400,2400);
INSERT INTO tallies VALUES(86400000,1798848000000,'billing:yearly',0,1,1,2400,2400);
CREATE TABLE last_results (
    job_key TEXT PRIMARY KEY,
    success_at BIGINT,
    failure_at BIGINT
) WITHOUT ROWID;
INSERT INTO last_results VALUES('billing:yearly',NULL,1798907502695);
CREATE TABLE commit_log (
    seq INTEGER PRIMARY KEY,
    body BLOB NOT NULL
);
INSERT INTO commit_log VALUES(1,X'7b225245564953494f4e223a5b5b2230316132643733652d333562342d373735322d383162632d353664313138646233313333222c22666565643a6c617465222c302c227b5c2269645c223a5c2230316132643733652d333562342d373735322d383162632d3536643131386462333133335c222c5c226a6f625f6b65795c223a5c22666565643a6c6174655c222c5c2272656d6f7665645c223a66616c73652c5c22657068656d6572616c5c223a66616c73652c5c227363686564756c65735c223a5b5d2c5c2263616c656e646172735c223a5b5d7d225d5d2c224155444954223a5b5b2230316132643733652d333563642d373166362d386365342d396165376132376265313832222c226170696b6579222c2265353961666330652d333362612d346535322d383233332d383466313037326264613539222c226a6f622e637265617465222c226a6f62222c22666565643a6c617465222c227b7d225d5d7d');
INSERT INTO commit_log VALUES(2,X'7b2243524541544544223a5b5b2230316132643733652d333631632d373633372d616632372d663864343233326362383134222c22666565643a6c617465222c322c6e756c6c2c6e756c6c2c343736353133323830303030302c6e756c6c2c312c6e756c6c2c6e756c6c2c6e756c6c2c305d5d2c224155444954223a5b5b2230316132643733652d333631632d373530612d386432612d666133313331653466333866222c226170696b6579222c2265353961666330652d333362612d346535322d383233332d383466313037326264613539222c226a6f622e74726967676572222c226a6f62222c22666565643a6c617465222c227b5c22657865637574696f6e5f69645c223a5c2230316132643733652d333631632d373633372d616632372d6638643432333263623831345c222c5c22636f756e745c223a317d225d5d7d');
INSERT INTO commit_log VALUES(3,X'7b2255504441544544223a5b5b2230316132643733652d333631632d373633372d616632372d663864343233326362383134222c352c6e756c6c2c6e756c6c2c313739383930373530383334342c6e756c6c2c2263616e63656c6c6564206279206465706c6f79222c6e756c6c2c6e756c6c2c22666565643a6c617465225d5d2c224155444954223a5b5b2230316132643733652d333637612d373334342d383766362d353031363437646466343961222c226170696b6579222c2265353961666330652d333362612d346535322d383233332d383466313037326264613539222c22657865637574696f6e2e63616e63656c222c22657865637574696f6e222c2230316132643733652d333631632d373633372d616632372d663864343233326362383134222c227b5c226a6f625f6b65795c223a5c22666565643a6c6174655c227d225d5d7d');
INSERT INTO commit_log VALUES(4,X'7b2243524541544544223a5b5b2230316132643733652d333661382d373235342d616363652d373935623231396665316332222c22666565643a6c617465222c322c6e756c6c2c6e756c6c2c343736353133323830303030302c6e756c6c2c312c227b5c226f6e6c795c223a5c22696e20746865206c6f672c20e697a5e69cac5c227d222c227b5c22726571756972655c223a5b5d2c5c227072656665725c223a5b5d2c5c2274696d656f75745c223a6e756c6c2c5c226d657461646174615c223a747275652c5c2272756e6e65725f69645c223a6e756c6c2c5c226261636b66696c6c5f69645c223a6e756c6c7d222c6e756c6c2c305d5d2c224155444954223a5b5b2230316132643733652d333661382d373136652d386634372d353438343766656262643739222c226170696b6579222c2265353961666330652d333362612d346535322d383233332d383466313037326264613539222c226a6f622e74726967676572222c226a6f62222c22666565643a6c617465222c227b5c22657865637574696f6e5f69645c223a5c2230316132643733652d333661382d373235342d616363652d3739356232313966653163325c222c5c22636f756e745c223a317d225d5d7d');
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
