import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/Button";
import { Empty } from "@/components/Notice";

export function NotFound(): ReactNode {
  return (
    <Empty icon={Compass} title="There is no page at this address">
      <h1 className="unseen">Not found</h1>
      <ButtonLink to="/">Go to the overview</ButtonLink>
    </Empty>
  );
}
