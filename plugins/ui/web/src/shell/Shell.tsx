import { Suspense, useEffect, type ReactNode } from "react";
import { Outlet, useLocation } from "react-router";
import { useHasRights } from "@/api/rights";
import { useSignedIn } from "@/api/session";
import { closeDialog, dialog } from "@/components/dialogs";
import { Loading } from "@/components/Loaded";
import { Toasts } from "@/components/Toasts";
import { Banners } from "./Banners";
import { PageBoundary } from "./PageBoundary";
import { Sidebar } from "./Sidebar";

function focusSearch(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (event.key === "/" && search?.offsetParent && !document.activeElement?.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
}

export function Shell(): ReactNode {
  const { pathname } = useLocation();
  const signedIn = useSignedIn();
  const section = pathname.split("/")[1];
  const readable = useHasRights() === true || section === "account" || section === "command-line";
  useEffect(() => closeDialog, [pathname]);
  useEffect(() => void scrollTo(0, 0), [section]);
  useEffect(() => {
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);
  return (
    <div className="shell" hidden={!signedIn}>
      <a className="skip button" href="#content">
        Skip to content
      </a>
      <Sidebar />
      <main id="content" tabIndex={-1}>
        <Banners />
        <PageBoundary key={section}>
          <Suspense fallback={<Loading />}>{readable && <Outlet />}</Suspense>
        </PageBoundary>
      </main>
      {dialog.use()}
      <Toasts />
    </div>
  );
}
