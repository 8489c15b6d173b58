import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { api, bodyOf, client } from "@/api/client";
import { messageOf } from "@/api/errors";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Check, Input, TextArea } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { act } from "@/components/Toasts";
import { sourcePath, useFilters } from "@/lib/url";
import { PlanView, removes } from "./PlanView";
import { isStale, STALE, tellOutcome } from "./sourceActions";

interface Planned {
  draft: Api["SourceDraft"];
  plan: Api["Plan"];
}

/** The text that a source has now, or why it cannot be shown. Neither for a new source. */
function usePresent(name: string): { text?: string | null; withheld?: string | null } {
  const mayApply = useCan()("jobs:apply");
  const exists = Boolean(api.useQuery("get", "/v1/sources").data?.some((one) => one.name === name && one.latest));
  const { data, error } = api.useQuery(
    "get",
    "/v1/sources/{name}/text",
    { params: { path: { name } } },
    { enabled: exists && mayApply },
  );
  if (exists && !mayApply) {
    return { withheld: "only those who may apply it can read it" };
  }
  return data ?? { withheld: error && messageOf(error).replace(/\.$/, "") };
}

function planOf(name: string, draft: Api["SourceDraft"]): Promise<Api["Plan"]> {
  return bodyOf(client.POST("/v1/sources/{name}/plan", { params: { path: { name } }, body: draft }));
}

export default function PlanPage(): ReactNode {
  const [source, setSource] = useState(useFilters().get("source") ?? "");
  const present = usePresent(source.trim());
  const [typed, setText] = useState<string>();
  const text = typed ?? present.text ?? "";
  // A plan counts only for the form as it was when it was asked for.
  const [edits, setEdits] = useState(0);
  const [planned, setPlanned] = useState<Planned & { edits: number }>();
  const edited = () => setEdits((count) => count + 1);

  async function showPlan(values: Values) {
    setPlanned(undefined);
    const draft = { files: [{ path: "Croniqfile", text }], adopt: values.has("adopt") };
    setPlanned({ draft, edits, plan: await planOf(values.text("name"), draft) });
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
            <Input
              name="name"
              label="Source"
              required
              value={source}
              onChange={({ target }) => setSource(target.value)}
              placeholder="shop"
            />
            {present.withheld && (
              <Notice tone="warn">
                The present text of {source} is not shown: {present.withheld}. Whatever your text lacks is removed from
                the source.
              </Notice>
            )}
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
              <Outcome {...planned} onPlan={(plan) => setPlanned({ ...planned, plan })} />
            ) : (
              <p className="muted">You see here what would change, before anything does.</p>
            )}
          </Card>
        </div>
      </div>
    </Page>
  );
}

function Outcome({ draft, plan, onPlan }: Planned & { onPlan: (plan: Api["Plan"]) => void }): ReactNode {
  const navigate = useNavigate();
  const mayApply = useCan()("jobs:apply");

  const [stale, setStale] = useState(false);

  async function apply() {
    const params = { path: { name: plan.source } };
    try {
      tellOutcome(await bodyOf(client.PUT("/v1/sources/{name}", { params, body: { ...draft, plan_id: plan.id } })));
      await navigate(sourcePath(plan.source));
    } catch (error) {
      if (!isStale(error)) {
        throw error;
      }
      setStale(true);
    }
  }

  async function planAgain() {
    onPlan(await planOf(plan.source, draft));
    setStale(false);
  }

  if (stale) {
    return (
      <Form submit="Plan again" onSubmit={planAgain}>
        <Notice tone="bad">{STALE}</Notice>
      </Form>
    );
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
