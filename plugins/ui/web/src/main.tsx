import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, RouterProvider } from "react-router";
import { queries } from "@/api/client";
import { restoreSession } from "@/api/session";
import { moveBelowRoot, ROOT } from "@/lib/root";
import { App } from "@/shell/App";
import "@/styles/base.css";
import "@/styles/shell.css";
import "@/styles/controls.css";
import "@/styles/content.css";
import "@/styles/overlays.css";

moveBelowRoot();
void restoreSession();

// Only this kind of router can hold a navigation back, as a form with unsaved edits does.
const router = createBrowserRouter([{ path: "*", element: <App /> }], { basename: `${ROOT}/` });

createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
