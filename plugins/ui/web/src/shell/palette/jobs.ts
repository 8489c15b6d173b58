import { Activity, ArrowRight, Clock, MessageSquarePlus, Play, Search, Zap } from "lucide-react";
import { useMatch, useNavigate } from "react-router";
import { useDebounce } from "use-debounce";
import { api } from "@/api/client";
import { useCan, useHasRights } from "@/api/rights";
import type { Api } from "@/api/types";
import { formatCount } from "@/lib/text";
import { jobPath, pathWith } from "@/lib/url";
import { TABS } from "@/pages/job/JobPage";
import { menuOf, openRunDialog } from "@/pages/jobs/JobActions";
import { openNoteDialog } from "@/pages/notes/Note";
import { wordsOf, type Command } from "./command";

const SHOWN = 8;
const TYPING_MILLIS = 100;
const RUN_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

interface Found {
  commands: Command[];
  searching: boolean;
  error: unknown;
}

/** The server searches, so the number of jobs does not matter here. */
function useJobs(query: { search?: string; job_key?: string }, wanted: boolean) {
  const enabled = useHasRights() === true && wanted;
  const params = { query: { ...query, limit: SHOWN } };
  const found = api.useQuery("get", "/v1/dashboard/jobs", { params }, { enabled, refetchInterval: false, gcTime: 0 });
  return { ...found, jobs: (enabled && found.data?.jobs.map(({ job }) => job)) || [] };
}

/** A whole key comes first, however many others contain it. */
function useSearch(search: string) {
  const whole = useJobs({ job_key: search }, search.includes(":"));
  const found = useJobs({ search }, search !== "");
  return {
    jobs: [...whole.jobs, ...found.jobs.filter(({ job_key }) => job_key !== whole.jobs[0]?.job_key)],
    total: found.jobs.length > 0 ? (found.data?.total ?? 0) : 0,
    isLoading: whole.isLoading || found.isLoading,
    error: whole.error ?? found.error,
  };
}

function useActionsOf(): (job: Api["Job"]) => Command[] {
  const navigate = useNavigate();
  const can = useCan();
  const open = useMatch("/jobs/:key/*")?.params.key;
  return (job) => {
    const key = job.job_key;
    const may = (scope: Api["Scope"]) => can(scope, key);
    const go = (label: string, to: string) => ({ label, icon: ArrowRight, run: () => navigate(to) });
    const menu = menuOf(job, may, navigate, () => open === key && navigate("/jobs"));
    return [
      may("jobs:trigger") && !job.external_grace && { label: "Run", icon: Play, run: () => openRunDialog(job) },
      ...menu.map((item) => item && { label: item.label, icon: Zap, run: item.onClick }),
      may("notes:write") && { label: "Add a note", icon: MessageSquarePlus, run: () => openNoteDialog(key) },
      ...TABS.map(({ path, label }) => go(label, jobPath(key, path))),
      go("Executions", pathWith("/executions", { job_key: key })),
    ]
      .filter((command) => command !== false)
      .map((command) => ({ ...command, hint: key }));
  };
}

/** What can be done with the job whose page is open. */
export function useOpenJobCommands(): Command[] {
  const key = useMatch("/jobs/:key/*")?.params.key;
  return useJobs({ job_key: key }, key !== undefined).jobs.flatMap(useActionsOf());
}

/** Jobs by a part of their key, description or tags, and their actions by a first word, as in "pause invoice". */
export function useFoundJobs(typed: string): Found {
  const navigate = useNavigate();
  const actionsOf = useActionsOf();
  const wanted = typed.trim();
  const [search] = useDebounce(wanted, TYPING_MILLIS);
  const [verb = ""] = wordsOf(search);
  const named = useSearch(search);
  const objects = useSearch(search.replace(/^\S*\s*/, ""));
  // Enter acts on the first entry, which must therefore never be one for an earlier text.
  if (search !== wanted || named.isLoading || objects.isLoading) {
    return { commands: [], searching: wanted !== "", error: null };
  }
  const withVerb = (job: Api["Job"]) => {
    const actions = actionsOf(job);
    const begun = actions.filter(({ label }) => label.toLowerCase().startsWith(verb));
    return begun.length > 0 ? begun : actions.filter(({ label }) => wordsOf(label).includes(verb));
  };
  const { total } = named;
  const sole = named.jobs.filter(({ job_key }) => total === 1 || job_key === search);
  const commands = [
    RUN_ID.test(search) && {
      label: "Open the run",
      hint: search,
      icon: Activity,
      run: () => navigate(`/executions/${search}`),
    },
    ...objects.jobs.flatMap(withVerb),
    ...named.jobs.map(({ job_key, description }) => ({
      label: job_key,
      hint: description,
      icon: Clock,
      run: () => navigate(jobPath(job_key)),
    })),
    total > SHOWN && {
      label: `All ${formatCount(total)} jobs that match`,
      icon: Search,
      run: () => navigate(pathWith("/jobs", { search })),
    },
    ...sole.flatMap(actionsOf),
  ];
  return { commands: commands.filter((one) => one !== false), searching: false, error: named.error ?? objects.error };
}
