//! How much of the GIL and of the cores is in use over time, and by whom.

use super::census::Occupancy;
use super::panel::{Panel, draw_key, key_height, stack_height};
use super::{Caption, Plot, Results, percent};
use crate::chart::Theme;
use crate::chart::look::Look;
use crate::chart::surface::{Rect, Surface};
use crate::events::ThreadState;
use crate::time::grouped;
use crate::timeline::Tenant;

const PERIODS: usize = 64;

pub struct Usage;

struct Resource<'a> {
    name: String,
    /// What it is called when in use.
    in_use: &'static str,
    count: usize,
    occupancy: &'a Occupancy,
}

impl Resource<'_> {
    fn share(&self, results: &Results, tenant: Tenant) -> f64 {
        let time = self.occupancy.periods[tenant.class()].total();
        time as f64 / (results.elapsed.max(1) as f64 * self.count as f64)
    }

    fn verdict(&self, results: &Results) -> String {
        let share = all_tenants().map(|tenant| self.share(results, tenant)).sum();
        format!("{} {} of the time", self.in_use, percent(share))
    }
}

fn all_tenants() -> impl Iterator<Item = Tenant> {
    (0..Tenant::Nobody.class()).map(Tenant::from_class)
}

fn resources(Results { cast, gils, cores, .. }: &Results) -> Vec<Resource<'_>> {
    let gil = if gils.count < cast.gils.len() { "shared GIL" } else { "GIL" };
    let all = [(gil, "held", gils.count, gils), ("core", "busy", cores.count, cores)];
    let resource = |(noun, in_use, count, occupancy)| {
        let name = if count == 1 { format!("The {noun}") } else { format!("The {} {noun}s", grouped(count)) };
        (count > 0).then_some(Resource { name, in_use, count, occupancy })
    };
    all.into_iter().filter_map(resource).collect()
}

/// Those that used anything, each named after the threads that have its colour.
fn users(results: &Results) -> Vec<(Tenant, String)> {
    let resources = resources(results);
    let name = |tenant| {
        let mut threads =
            results.cast.threads.iter().zip(&results.tenants).filter(|(_, own)| **own == tenant);
        match (threads.next(), threads.count()) {
            (None, _) => "holder has no core".to_owned(),
            (Some((only, _)), 0) => only.name.clone(),
            (Some((first, _)), more) => format!("{} and {} more", first.name, grouped(more)),
        }
    };
    let is_user = |&tenant: &Tenant| resources.iter().any(|resource| resource.share(results, tenant) > 0.0);
    all_tenants().filter(is_user).map(|tenant| (tenant, name(tenant))).collect()
}

fn look(tenant: Tenant, theme: &Theme) -> Look {
    let stalled =
        Look::of(ThreadState::HoldingNoCore, theme.alarm, theme).filter(|_| tenant == Tenant::Stalled);
    stalled.unwrap_or(Look::solid(theme.tenant(tenant)))
}

impl Plot for Usage {
    fn caption(&self, results: &Results) -> Caption {
        let resources = resources(results);
        let row = |name: String, cell: &dyn Fn(&Resource) -> String| {
            std::iter::once(name).chain(resources.iter().map(cell)).collect()
        };
        let mut table = vec![row("Used by".to_owned(), &|resource| resource.name.clone())];
        for (tenant, name) in users(results) {
            table.push(row(name, &|resource| percent(resource.share(results, tenant))));
        }
        let sentences = resources.iter().map(|resource| {
            let verb = if resource.count == 1 { "is" } else { "are" };
            format!("{} {verb} {}.", resource.name, resource.verdict(results))
        });
        let title = if results.cast.gils.is_empty() { "Core use" } else { "GIL and core use" };
        Caption { title, summary: sentences.collect::<Vec<_>>().join(" "), table }
    }

    fn height(&self, results: &Results, width: f64) -> f64 {
        stack_height(resources(results).len()) + key_height(users(results).len(), width)
    }

    fn draw(&self, results: &Results, surface: &mut dyn Surface, width: f64, theme: &Theme) {
        let (resources, users, end) = (resources(results), users(results), results.elapsed.max(1) as f64);
        for (index, resource) in resources.iter().enumerate() {
            let panel = Panel::new(index, width);
            panel.title(surface, &resource.name, resource.in_use, theme);
            [0.0, 0.5, 1.0].into_iter().for_each(|share| panel.level(surface, share, &percent(share), theme));
            panel.time_axis(surface, results.elapsed, index + 1 == resources.len(), theme);
            let mut stacked = [0.0; PERIODS];
            for &(tenant, _) in &users {
                let periods = resource.occupancy.periods[tenant.class()].up_to(results.elapsed, PERIODS);
                let used = periods.iter().zip(&mut stacked).filter(|(period, _)| period.mean > 0.0);
                let columns = used.map(|(period, height)| {
                    let low = std::mem::replace(height, *height + period.mean / resource.count as f64);
                    panel.part((period.start as f64 / end, period.end as f64 / end), (low, *height))
                });
                look(tenant, theme).paint_slices(surface, &columns.collect::<Vec<Rect>>());
            }
        }
        let key: Vec<_> = users.into_iter().map(|(tenant, name)| (look(tenant, theme), name)).collect();
        draw_key(surface, &key, stack_height(resources.len()), width, theme);
    }
}
