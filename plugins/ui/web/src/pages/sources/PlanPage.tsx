import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { bodyOf, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Check, Input, TextArea } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Card, Page } from "@/components/Page";
import { act } from "@/components/Toasts";
import { sourcePath, useFilters } from "@/lib/url";
import { PlanView, removes } from "./PlanView";
import { tellOutcome } from "./sourceActions";

interface Planned {
  draft: Api["SourceDraft"];
  plan: Api["Plan"];
}

export default function PlanPage(): ReactNode {
  const source = useFilters().get("source");
  const [text, setText] = useState("");
  // A plan counts only for the form as it was when it was asked for.
  const [edits, setEdits] = useState(0);
  const [planned, setPlanned] = useState<Planned & { edits: number }>();
  const edited = () => setEdits((count) => count + 1);

  async function showPlan(values: Values) {
    setPlanned(undefined);
    const draft = { files: [{ path: "Croniqfile", text }], adopt: values.has("adopt") };
    const params = { path: { name: values.text("name") } };
    setPlanned({ draft, edits, plan: await bodyOf(client.POST("/v1/sources/{name}/plan", { params, body: draft })) });
  }

  function open(file: File | undefined) {
    if (file) {
      act(() => file.text().then(setText).then(edited));
    }
  }

  return (
    <Page title="Plan" parent={{ to: "/sources", label: "Sources" }}>
      <div className="halves">
        <div className="card card-body" onChange={edited}>
          <Form submit="Show the plan" onSubmit={showPlan}>
            <Input name="name" label="Source" required defaultValue={source} placeholder="shop" />
            <Input name="upload" label="Open a file" type="file" onChange={({ target }) => open(target.files?.[0])} />
            <TextArea
              name="files"
              label="Croniqfile"
              className="mono"
              rows={14}
              required
              value={text}
              onChange={({ target }) => setText(target.value)}
              placeholder="job shop:report { every day at 02:00 }"
              hint="All of the source: what it lacks is removed. One with imports or calendar files takes croniq apply."
            />
            <Check name="adopt" label="Take over jobs and calendars that were made here or through the API" />
          </Form>
        </div>
        <div aria-live="polite">
          <Card title="The plan">
            {planned?.edits === edits ? (
              <Outcome {...planned} />
            ) : (
              <p className="muted">You see here what would change, before anything does.</p>
            )}
          </Card>
        </div>
      </div>
    </Page>
  );
}

function Outcome({ draft, plan }: Planned): ReactNode {
  const navigate = useNavigate();
  const mayApply = useCan()("jobs:apply");

  async function apply() {
    const params = { path: { name: plan.source } };
    tellOutcome(await bodyOf(client.PUT("/v1/sources/{name}", { params, body: { ...draft, plan_id: plan.id } })));
    await navigate(sourcePath(plan.source));
  }

  return (
    <>
      <PlanView plan={plan} />
      {plan.changes.length > 0 &&
        (mayApply ? (
          <Form submit="Apply" danger={removes(plan)} onSubmit={apply} />
        ) : (
          <p className="muted">Applying it takes an admin, of the server or of the team that owns its jobs.</p>
        ))}
    </>
  );
}
