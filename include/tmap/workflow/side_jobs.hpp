#pragma once

/// The jobs that come before or after a run, and write one table each.

#include <tmap/workflow/side_jobs/axes.hpp>
#include <tmap/workflow/side_jobs/comparison.hpp>
#include <tmap/workflow/side_jobs/distances.hpp>
#include <tmap/workflow/side_jobs/tests.hpp>
#include <tmap/workflow/side_jobs/tuning.hpp>
