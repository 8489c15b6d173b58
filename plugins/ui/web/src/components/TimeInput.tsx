import { useState, type ComponentProps, type ReactNode } from "react";
import { fromLocalInput, shownZone, toLocalInput } from "@/lib/time";
import { Input } from "./Fields";

type Props = Pick<ComponentProps<typeof Input>, "name" | "label" | "required"> & {
  hint?: string;
  /** An ISO time. */
  defaultValue?: string | null;
};

/** Takes a time in the shown zone, for `fromLocalInput` to read. When the zone is switched, it keeps its instant. */
export function TimeInput({ hint = "", defaultValue, ...rest }: Props): ReactNode {
  const zone = shownZone.use();
  const [time, setTime] = useState(defaultValue);
  return (
    <Input
      key={zone}
      type="datetime-local"
      hint={`In ${zone}. ${hint}`}
      defaultValue={toLocalInput(time)}
      onChange={({ target }) =>
        setTime((last) => fromLocalInput(target.value) ?? (target.validity.badInput ? last : null))
      }
      {...rest}
    />
  );
}
