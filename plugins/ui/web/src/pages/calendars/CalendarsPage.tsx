import { CalendarDays, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, bodyOf, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirmDelete, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Edit } from "@/components/EditDialog";
import { Input, TextArea, ZoneInput } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Menu } from "@/components/Menu";
import { Empty, Notice } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { Table } from "@/components/Table";
import { jobPath, useFilters } from "@/lib/url";
import { FileMark } from "../jobs/JobBadges";
import { Month } from "./Month";

type Calendar = Api["Calendar"];

const MOST_CLASHES = 3;

export default function CalendarsPage(): ReactNode {
  const can = useCan();
  const name = useFilters().get("name");
  const query = api.useQuery("get", "/v1/calendars");
  return (
    <Page
      title="Calendars"
      actions={
        can("calendars:write") && (
          <Button icon={Plus} kind="primary" onClick={create}>
            New calendar
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(calendars) => {
          const shown = calendars.find((calendar) => calendar.name === name) ?? calendars[0];
          return shown ? (
            <div className="with-aside">
              <Month calendar={shown} />
              <div className="stack">
                <List calendars={calendars} shown={shown} />
                {shown.warnings.map((warning) => (
                  <Notice key={warning} tone="warn">
                    {warning}
                  </Notice>
                ))}
                <ZoneClashes calendar={shown} />
                <Card title="Rules" actions={<span className="muted">{shown.timezone ?? "UTC"}</span>}>
                  <pre>{shown.rules}</pre>
                </Card>
              </div>
            </div>
          ) : (
            <Card flush>
              <Empty icon={CalendarDays} title="No calendars yet">
                <p>
                  A calendar says on which days jobs may run, such as weekdays that are no public holiday. Create one,
                  then choose it in a schedule.
                </p>
              </Empty>
            </Card>
          );
        }}
      </Loaded>
    </Page>
  );
}

/** A change of a calendar's zone can cost a job its fires, so its schedules' warnings show here too. */
function ZoneClashes({ calendar: { name } }: { calendar: Calendar }): ReactNode {
  const enabled = useCan()("schedules:read");
  const { data = [] } = api.useQuery("get", "/v1/schedules", {}, { enabled, refetchInterval: false });
  const clashes = data.flatMap(({ trigger_id, job_key, warnings }) =>
    warnings
      .filter((text) => text.startsWith(`calendar ${name} goes by`))
      .map((text) => ({ trigger_id, job_key, text })),
  );
  return clashes.slice(0, MOST_CLASHES).map(({ trigger_id, job_key, text }, place) => (
    <Notice key={trigger_id} tone="warn">
      <Link to={jobPath(job_key, "definition")}>{job_key}</Link>: {text}.
      {place === MOST_CLASHES - 1 &&
        clashes.length > MOST_CLASHES &&
        ` The same holds for ${clashes.length - MOST_CLASHES} more.`}
    </Notice>
  ));
}

function List({ calendars, shown }: { calendars: Calendar[]; shown: Calendar }): ReactNode {
  const can = useCan();
  const filters = useFilters();
  const menu = (calendar: Calendar) => (
    <Menu
      label={`More for ${calendar.name}`}
      items={[
        { label: "Edit", onClick: () => edit(calendar) },
        { label: "Delete", danger: true, onClick: () => remove(calendar) },
      ]}
    />
  );
  return (
    <Card flush>
      <Table
        label="Calendars"
        rows={calendars}
        rowKey={({ name }) => name}
        current={shown.name}
        columns={[
          {
            title: "Calendar",
            layout: "fill",
            cell: ({ name }) => (
              <Link className="name" to={filters.with({ name })}>
                {name}
              </Link>
            ),
          },
          {
            title: "Actions",
            layout: "fit",
            cell: (calendar) =>
              calendar.managed_by === "dsl" ? (
                <FileMark of={calendar} />
              ) : (
                can("calendars:write", calendar.name) && menu(calendar)
              ),
          },
        ]}
      />
    </Card>
  );
}

function read(values: Values) {
  return { name: values.text("name"), timezone: values.text("timezone") || "UTC", rules: values.text("rules") };
}

type Draft = ReturnType<typeof read>;

function draftOf({ name, timezone, rules }: Calendar): Draft {
  return { name, timezone: timezone ?? "UTC", rules: rules.trim() };
}

function create(): void {
  const save = (values: Values) => client.POST("/v1/calendars", { body: read(values) });
  openDialog(
    <FormDialog title="New calendar" submit="Save" onSubmit={save}>
      <CalendarFields />
    </FormDialog>,
  );
}

function edit(calendar: Calendar): void {
  const params = { path: { id: calendar.calendar_id } };
  const reload = () => bodyOf(client.GET("/v1/calendars/{id}", { params }));
  const save = ({ seen, changes }: Edit<Calendar, Draft>) =>
    client.PUT("/v1/calendars/{id}", { params, body: { ...changes, if_match: seen.version } });
  openFresh(reload, (fresh) => (
    <EditDialog title={`Edit ${fresh.name}`} submit="Save" of={fresh} {...{ reload, draftOf, read }} onSubmit={save}>
      {(draft) => <CalendarFields calendar={draft} />}
    </EditDialog>
  ));
}

function CalendarFields({ calendar }: { calendar?: Draft }): ReactNode {
  return (
    <>
      <div className="fields">
        <Input name="name" label="Name" placeholder="business-days" defaultValue={calendar?.name} required />
        <ZoneInput
          defaultValue={calendar?.timezone}
          required
          placeholder="Such as Asia/Tokyo"
          hint="Its days begin and end in this zone. Choose that of the jobs that use it."
        />
      </div>
      <TextArea
        name="rules"
        label="Rules"
        rows={6}
        defaultValue={calendar?.rules ?? "include weekly Mon..Fri\nexclude annual 12-25 01-01"}
        hint="On each line, include or exclude, then weekly, monthly, annual, dated, window, event, or holidays with a country."
      />
    </>
  );
}

function remove({ name, calendar_id }: Calendar): void {
  confirmDelete(
    { title: `Delete ${name}?`, consequence: "Its rules cannot be brought back.", verb: "Delete calendar" },
    (force) => client.DELETE("/v1/calendars/{id}", { params: { path: { id: calendar_id }, query: { force } } }),
  );
}
