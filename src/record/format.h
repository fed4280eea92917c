/* The names in a run's folder. docs/record-format.md describes the format. */
#pragma once

/* Raised only when an older rerail could misread a newer record. */
#define RECORD_FORMAT 1

/* The node that started the run. Those that join it are "node-HOST-PID". */
#define RECORD_LEAD "run"
#define RECORD_EVENTS_SUFFIX ".jsonl"
/* How a sample's line begins, so that a reader can pass over it without parsing. */
#define RECORD_SAMPLE_START "{\"event\":\"sample\""

/* A writer touches its events this often, which shows other machines that it is alive. */
enum { RECORD_HEARTBEAT_SECONDS = 60 };
