# Speed by series and dtype, with a marker for each ISA.
plot_height = 0.115 * rows_count
key_extra = exists('has_roof')
x_title = speed_title
load 'style.gp'

stats [*:*][*:*] data using ($1 > 0 ? $4 : $3):($1 > 0 ? $5 : $3) nooutput
eval speed_axis('x', STATS_min_x, STATS_max_y)

plot for [s=1:series_count] data using (of(s, $3)):2:4:5 with xerrorbars ls s lw 1 \
         title series[s] at screen key_x(s), key_y(s), \
     for [shown=1:key_extra] data using (of(0, $3)):2 with lines ls 101 \
         title 'memcpy' at screen key_x(key_entries), key_y(key_entries)
