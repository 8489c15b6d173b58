import type { ReactNode } from "react";
import { isKnownZone, shownZone, switchZone, viewerZone } from "@/lib/time";

/**
 * Names the zone of all times, and changes it for every page.
 *
 * @param zone the zone of the job at hand, offered beside the browser's and UTC
 */
export function ZoneSwitch({ zone = "UTC" }: { zone?: string }): ReactNode {
  const shown = shownZone.use();
  const zones = [...new Set([viewerZone, zone, "UTC", shown])].filter(isKnownZone);
  return (
    <label className="zone-switch muted">
      Times in
      <select value={shown} onChange={({ target }) => switchZone(target.value)}>
        {zones.map((one) => (
          <option key={one}>{one}</option>
        ))}
      </select>
    </label>
  );
}
