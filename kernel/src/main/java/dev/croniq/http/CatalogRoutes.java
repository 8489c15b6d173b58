package dev.croniq.http;

import static dev.croniq.plugin.operations.Scope.CALENDARS_READ;
import static dev.croniq.plugin.operations.Scope.CALENDARS_WRITE;
import static dev.croniq.plugin.operations.Scope.JOBS_READ;
import static dev.croniq.plugin.operations.Scope.JOBS_REGISTER;
import static dev.croniq.plugin.operations.Scope.JOBS_WRITE;
import static dev.croniq.plugin.operations.Scope.SCHEDULES_READ;
import static dev.croniq.plugin.operations.Scope.SCHEDULES_WRITE;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Language;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Schedules;

/** The routes of what people define: jobs, schedules and calendars, and the language that they are written in. */
public final class CatalogRoutes {
    private CatalogRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        Jobs jobs = operations.jobs();
        routes.get("/v1/jobs", None.class, jobs::list).scope(JOBS_READ);
        routes.post("/v1/jobs", 201, Jobs.Save.class, jobs::create).scope(JOBS_WRITE);
        routes.post("/v1/jobs/register", Jobs.Register.class, jobs::register)
                .scope(JOBS_REGISTER)
                .status(job -> job.created() ? 201 : 200);
        routes.get("/v1/jobs/states", None.class, jobs::states).scope(JOBS_READ);
        routes.get("/v1/jobs/{job_key}", Jobs.Key.class, jobs::get).scope(JOBS_READ);
        routes.put("/v1/jobs/{job_key}", Jobs.Save.class, jobs::update).scope(JOBS_WRITE);
        routes.delete("/v1/jobs/{job_key}", Jobs.Key.class, jobs::delete).scope(JOBS_WRITE);
        routes.post("/v1/jobs/{job_key}/activate", Jobs.Activate.class, jobs::activate)
                .scope(JOBS_WRITE);
        routes.post("/v1/jobs/{job_key}/deactivate", Jobs.Key.class, jobs::deactivate)
                .scope(JOBS_WRITE);
        routes.get("/v1/jobs/{job_key}/skips", Jobs.Skips.class, jobs::skips).scope(JOBS_READ);
        routes.get("/v1/tags", Jobs.Tags.class, jobs::tags);

        Schedules schedules = operations.schedules();
        routes.get("/v1/schedules", Schedules.Filter.class, schedules::list).scope(SCHEDULES_READ);
        routes.post("/v1/schedules", 201, Schedules.Create.class, schedules::create)
                .scope(SCHEDULES_WRITE);
        routes.get("/v1/schedules/{id}", Schedules.Id.class, schedules::get).scope(SCHEDULES_READ);
        routes.put("/v1/schedules/{id}", Schedules.Update.class, schedules::update)
                .scope(SCHEDULES_WRITE);
        routes.delete("/v1/schedules/{id}", Schedules.Id.class, schedules::delete)
                .scope(SCHEDULES_WRITE);

        Calendars calendars = operations.calendars();
        routes.get("/v1/calendars", None.class, calendars::list).scope(CALENDARS_READ);
        routes.post("/v1/calendars", 201, Calendars.Create.class, calendars::create)
                .scope(CALENDARS_WRITE);
        routes.get("/v1/calendars/{id}", Calendars.Id.class, calendars::get).scope(CALENDARS_READ);
        routes.get("/v1/calendars/{id}/days", Calendars.Month.class, calendars::days)
                .scope(CALENDARS_READ);
        routes.put("/v1/calendars/{id}", Calendars.Update.class, calendars::update)
                .scope(CALENDARS_WRITE);
        routes.delete("/v1/calendars/{id}", Calendars.Id.class, calendars::delete)
                .scope(CALENDARS_WRITE);

        Language language = operations.language();
        routes.post("/v1/schedules/preview", Language.PreviewQuery.class, language::preview)
                .scope(SCHEDULES_READ);
        routes.post("/v1/schedules/convert", Language.Convert.class, language::convert)
                .scope(SCHEDULES_READ);
        routes.post("/v1/croniqfile/validate", Language.Text.class, language::validate)
                .scope(JOBS_READ);
        routes.post("/v1/croniqfile/format", Language.Text.class, language::format)
                .scope(JOBS_READ);
    }
}
