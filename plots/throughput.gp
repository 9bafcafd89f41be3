# Speed by series and dtype, with a marker for each ISA.
plot_height = 0.115 * rows_count
key_extra = exists('has_roof')
if (!key_extra && series_count == 1 && series[1] eq 'unstated') { key_extra = -1 }  # no ISA to name
x_title = speed_title
load 'style.gp'

eval speed_range
eval speed_axis('x', LOW_min, HIGH_max)

if (key_extra < 0) {
    plot data using (of(1, $3)):2:4:5 with xerrorbars ls 1 lw 1 notitle
    exit
}
plot for [s=1:series_count] data using (of(s, $3)):2:4:5 with xerrorbars ls s lw 1 \
         title series[s] at screen key_x(s), key_y(s), \
     for [shown=1:key_extra] data using (of(0, $3)):2 with lines ls 101 \
         title 'memcpy' at screen key_x(key_entries), key_y(key_entries)
